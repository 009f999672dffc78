project('consumer', 'cpp', default_options: ['cpp_std=c++20', 'werror=true'])
executable('app', 'main.cpp', cpp_args: '-Rpass=fermata',
           dependencies: dependency(get_option('b_lto') ? 'fermata-lld' : 'fermata'))
