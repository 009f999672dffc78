; A call that writes to llvm.coro.alloca memory must not end up marked "tail": @note must receive
; what @fill stored. Stock 22 at O2 passes undef.
;
; RUN: %fermata_opt -passes='default<O2>' -S %s | FileCheck %s
;
; CHECK-LABEL: define {{.*}}@f(
; CHECK: {{^ *}}call void @fill(ptr {{.*}}[[BLOCK:%[^ )]+]])
; CHECK: [[STORED:%[^ ]+]] = load i32, ptr [[BLOCK]]
; CHECK: call void @note(i32 [[STORED]])

target triple = "x86_64-pc-linux-gnu"
declare ptr @prototype(ptr, i1)
declare ptr @allocate(i32)
declare void @deallocate(ptr)
declare void @note(i32)
define ptr @f(ptr %buffer, i32 %n, i64 %len) presplitcoroutine {
  %id = call token @llvm.coro.id.retcon(i32 8, i32 8, ptr %buffer, ptr @prototype, ptr @allocate, ptr @deallocate)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %t = call token @llvm.coro.alloca.alloc.i32(i32 %n, i32 8)
  %p = call ptr @llvm.coro.alloca.get(token %t)
  call void @fill(ptr %p)
  %x = load i32, ptr %p
  call void @note(i32 %x)
  call void @llvm.coro.alloca.free(token %t)
  %r = call i1 (...) @llvm.coro.suspend.retcon.i1()
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
}
declare void @fill(ptr)
