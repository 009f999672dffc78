; `fermata lower` reads text or bitcode, from a file or a pipe, and the result runs.
;
; RUN: %fermata lower %s -o %t.bc
; RUN: lli %t.bc | FileCheck %s --check-prefix=RESULT
; RUN: llvm-dis < %t.bc | FileCheck %s --check-prefix=SPLIT --implicit-check-not=llvm.coro
; RUN: llvm-as < %s | %fermata lower -S | FileCheck %s --check-prefix=SPLIT
; RUN: sed 's/$/\r/' %s | %fermata lower - -O0 -o - | lli | FileCheck %s --check-prefix=RESULT
; RUN: %fermata lower %s -O1 | lli | FileCheck %s --check-prefix=RESULT
; RUN: %fermata lower %s -O3 | lli | FileCheck %s --check-prefix=RESULT
; RUN: %fermata lower %s -Os | lli | FileCheck %s --check-prefix=RESULT
; RUN: %fermata lower %s -Oz | lli | FileCheck %s --check-prefix=RESULT
; RUN: %fermata lower %s -O2 -S -o %t.ll
; RUN: lli %t.ll | FileCheck %s --check-prefix=RESULT
; RUN: FileCheck %s --check-prefix=ELIDED < %t.ll
;
; The plugin's options and LLVM's remarks work too.
; RUN: %fermata lower %s -O2 -S -fermata-disable=elide -pass-remarks-missed=fermata -o %t.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK
;
; A module gets the data layout of its target.
; RUN: sed '1s/.*/target triple = "i386-linux-gnu"/' %s | %fermata lower -S \
; RUN:   | FileCheck %s --check-prefix=I386

; RESULT: 4 5 6
; SPLIT: define internal fastcc void @count.resume(
; ELIDED-LABEL: define {{.*}} @main(
; ELIDED-NOT: @malloc
; ELIDED: ret i32 0
; REMARK: the frame of 'count' stays on the heap
; I386: target datalayout = "e-m:e-p:32:32

@format = private constant [4 x i8] c"%d \00"

define ptr @count(i32 %first) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %needs = call i1 @llvm.coro.alloc(token %id)
  br i1 %needs, label %allocate, label %begin
allocate:
  %size = call i32 @llvm.coro.size.i32()
  %block = call ptr @malloc(i32 %size)
  br label %begin
begin:
  %memory = phi ptr [ null, %entry ], [ %block, %allocate ]
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br label %loop
loop:
  %n = phi i32 [ %first, %begin ], [ %next, %loop ]
  %next = add i32 %n, 1
  call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %how, label %leave [ i8 0, label %loop
                                 i8 1, label %destroy ]
destroy:
  %owned = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %owned)
  br label %leave
leave:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret ptr %handle
}

define i32 @main() {
  %handle = call ptr @count(i32 4)
  call void @llvm.coro.resume(ptr %handle)
  call void @llvm.coro.resume(ptr %handle)
  call void @llvm.coro.destroy(ptr %handle)
  ret i32 0
}

declare ptr @malloc(i32) nounwind
declare void @free(ptr) nounwind
declare i32 @printf(ptr, ...) nounwind
