; The alignment argument of coro.promise is not a constant.
;
; RUN: %expect_error %fermata_opt -passes='default<O0>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_opt -passes='default<O2>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_cxx -O0 -c %s -o %t.o | FileCheck %s
; RUN: %expect_error %fermata_cxx -O2 -c %s -o %t.o | FileCheck %s
;
; CHECK: error{{.*}}fermata cannot lower 'culprit'
; CHECK-SAME: llvm.coro.promise needs a constant alignment that is a power of two

target triple = "x86_64-pc-linux-gnu"

define ptr @culprit(ptr %frame, i32 %align) {
  %promise = call ptr @llvm.coro.promise(ptr %frame, i32 %align, i1 false)
  ret ptr %promise
}
