// MLIR's async dialect is a second producer of coroutine IR.
//
// RUN: mlir-opt %s --pass-pipeline='builtin.module( \
// RUN:     async-func-to-async-runtime,async-to-async-runtime, \
// RUN:     func.func(async-runtime-ref-counting,async-runtime-ref-counting-opt), \
// RUN:     convert-async-to-llvm,func.func(convert-scf-to-cf),finalize-memref-to-llvm, \
// RUN:     convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm, \
// RUN:     reconcile-unrealized-casts)' \
// RUN:   | mlir-translate --mlir-to-llvmir | %for_this_llvm > %t.ll
// DEFINE: %{build} = %fermata_cxx -Wno-override-module %t.ll -o %t -L%mlir_lib -Wl,-rpath,%mlir_lib \
// DEFINE:   -fuse-ld=lld -l:libmlir_async_runtime.so.22.1 -l:libmlir_c_runner_utils.so.22.1
// RUN: %{build} -O0 && %t | FileCheck %s --match-full-lines
// RUN: %{build} -O2 && %t | FileCheck %s --match-full-lines
//
// CHECK:      385
// CHECK-NEXT: 42
// CHECK-NEXT: 28

// Exercises async.func, async.execute, values, tokens, groups and a suspension
// inside a loop. The output does not depend on thread scheduling.

func.func private @printI64(i64)
func.func private @printNewline()

func.func @show(%v: i64) {
  call @printI64(%v) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}

// x * x, computed on the runtime's thread pool.
async.func @square(%x: i64) -> !async.value<i64> {
  %token, %value = async.execute -> !async.value<i64> {
    %sq = arith.muli %x, %x : i64
    async.yield %sq : i64
  }
  %r = async.await %value : !async.value<i64>
  return %r : i64
}

// 1*1 + ... + n*n. The counter, the bound and the sum live across a suspension.
async.func @sum_of_squares(%n: i64) -> !async.value<i64> {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  cf.br ^head(%one, %zero : i64, i64)
^head(%i: i64, %acc: i64):
  %more = arith.cmpi sle, %i, %n : i64
  cf.cond_br %more, ^body, ^done
^body:
  %pending = async.call @square(%i) : (i64) -> !async.value<i64>
  %sq = async.await %pending : !async.value<i64>
  %acc2 = arith.addi %acc, %sq : i64
  %i2 = arith.addi %i, %one : i64
  cf.br ^head(%i2, %acc2 : i64, i64)
^done:
  return %acc : i64
}

func.func @main() -> i32 {
  // 385
  %ten = arith.constant 10 : i64
  %pending = async.call @sum_of_squares(%ten) : (i64) -> !async.value<i64>
  %sum = async.await %pending : !async.value<i64>
  call @show(%sum) : (i64) -> ()

  // 42: the second task depends on the first one's token and value.
  %t0, %v0 = async.execute -> !async.value<i64> {
    %six = arith.constant 6 : i64
    async.yield %six : i64
  }
  %t1, %v1 = async.execute [%t0] (%v0 as %a: !async.value<i64>) -> !async.value<i64> {
    %seven = arith.constant 7 : i64
    %p = arith.muli %a, %seven : i64
    async.yield %p : i64
  }
  %product = async.await %v1 : !async.value<i64>
  call @show(%product) : (i64) -> ()

  // 28: eight tasks in a group each write their own index to their own slot.
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %slots = memref.alloc() : memref<8xi64>
  %group = async.create_group %c8 : !async.group
  scf.for %k = %c0 to %c8 step %c1 {
    %t = async.execute {
      %kv = arith.index_cast %k : index to i64
      memref.store %kv, %slots[%k] : memref<8xi64>
      async.yield
    }
    %rank = async.add_to_group %t, %group : !async.token
  }
  async.await_all %group
  %zero = arith.constant 0 : i64
  %total = scf.for %k = %c0 to %c8 step %c1 iter_args(%acc = %zero) -> i64 {
    %e = memref.load %slots[%k] : memref<8xi64>
    %acc2 = arith.addi %acc, %e : i64
    scf.yield %acc2 : i64
  }
  call @show(%total) : (i64) -> ()
  memref.dealloc %slots : memref<8xi64>

  %status = arith.constant 0 : i32
  return %status : i32
}
