project('whole', 'c', 'cpp', default_options: ['cpp_std=c++20'])

add_project_dependencies(dependency('fermata'), language: 'cpp')
add_project_arguments('-Werror', '-Xclang=-mllvm', '-Xclang=-fermata-report',
                      '-Xclang=-mllvm', '-Xclang=-fermata-verify', language: 'cpp')

storage = static_library('storage', 'storage/storage.cpp', 'dependency/dependency.cpp')
executable('app', 'main.cpp', 'checksum.c', 'answer.s', link_with: storage)
