file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

# Defines the static library NAME from all sources.
function(fermata_add_core name)
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    VISIBILITY_INLINES_HIDDEN ON
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_compile_features(${name} PUBLIC cxx_std_20)
  # libstdc++ 12's stable_sort uses a function that it deprecates itself.
  target_compile_options(${name} PRIVATE
    -Wall -Wextra -Wno-deprecated-declarations -fno-exceptions)
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/include .)
  target_link_libraries(${name} PUBLIC FermataLLVMHeaders LLVM)
  target_precompile_headers(${name} PRIVATE
    <llvm/Analysis/CGSCCPassManager.h>
    <llvm/Analysis/OptimizationRemarkEmitter.h>
    <llvm/IR/Dominators.h>
    <llvm/IR/IRBuilder.h>
    <llvm/IR/InstIterator.h>
    <llvm/IR/Module.h>
    <llvm/Support/CommandLine.h>
    <llvm/Transforms/Coroutines/CoroInstr.h>
    <llvm/Transforms/Utils/BasicBlockUtils.h>
    <llvm/Transforms/Utils/Cloning.h>
    <llvm/Transforms/Utils/Local.h>)
endfunction()

fermata_add_core(FermataCore)
fermata_add_library_target(FermataCore ${PROJECT_SOURCE_DIR}/include)

# The tests and the fuzzer run a copy with assertions: Fermata's own, and those
# in LLVM's headers. It is not optimized, which makes it quick to build.
if(FERMATA_BUILD_TESTS)
  fermata_add_core(FermataChecked)
  target_compile_options(FermataChecked PUBLIC -UNDEBUG PRIVATE -O0)
  set_target_properties(FermataChecked PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
