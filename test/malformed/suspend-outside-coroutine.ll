; coro.suspend is called in an ordinary function.
;
; RUN: %expect_error %fermata_opt -passes='default<O0>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_opt -passes='default<O2>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_cxx -O0 -c %s -o %t.o | FileCheck %s
; RUN: %expect_error %fermata_cxx -O2 -c %s -o %t.o | FileCheck %s
;
; CHECK: error{{.*}}fermata cannot lower 'culprit'
; CHECK-SAME: llvm.coro.suspend needs a coroutine: a function with llvm.coro.id and the presplitcoroutine attribute

target triple = "x86_64-pc-linux-gnu"

define i8 @culprit() {
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  ret i8 %state
}
