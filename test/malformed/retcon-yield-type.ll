; coro.suspend.retcon yields a double where the coroutine returns an i32.
;
; RUN: %expect_error %fermata_opt -passes='default<O0>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_opt -passes='default<O2>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_cxx -O0 -c %s -o %t.o | FileCheck %s
; RUN: %expect_error %fermata_cxx -O2 -c %s -o %t.o | FileCheck %s
;
; CHECK: error{{.*}}fermata cannot lower 'culprit'
; CHECK-SAME: llvm.coro.suspend.retcon must yield the types that the coroutine returns

target triple = "x86_64-pc-linux-gnu"

declare {ptr, i32} @prototype(ptr, i1)
declare ptr @allocate(i32)
declare void @deallocate(ptr)
declare void @use(i32)

define {ptr, i32} @culprit(ptr %buffer, i32 %n) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id.retcon(i32 8, i32 8, ptr %buffer, ptr @prototype, ptr @allocate, ptr @deallocate)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %abandon = call i1 (...) @llvm.coro.suspend.retcon.i1(double 1.0)
  call void @use(i32 %n)
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
}
