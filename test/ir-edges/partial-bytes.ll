; Values, members of aggregates and locals that do not fill their bytes are
; accessed in whole bytes, and keep their values across a suspend.
;
; RUN: %fermata_opt -passes=fermata -S %s | FileCheck %s --implicit-check-not='{{(load|store) (i1|i17|<4 x i1>|\{ i32, i1 \})[ ,]}}'
; RUN: %fermata_cxx -O0 %s -o %t && %t
; RUN: %fermata_cxx -O2 %s -o %t && %t
;
; CHECK: define {{.*}} @coroutine.resume

target triple = "x86_64-pc-linux-gnu"

declare noalias ptr @malloc(i64)
declare void @free(ptr)

define ptr @coroutine(i17 %odd, <4 x i1> %mask, {i32, i1} %pair, i1 %flag, ptr %out) presplitcoroutine noinline {
entry:
  %local = alloca i1
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  store volatile i1 %flag, ptr %local
  %result = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %result, label %exit [i8 0, label %resumed  i8 1, label %cleanup]
resumed:
  %is_odd_right = icmp eq i17 %odd, -3
  %bits = bitcast <4 x i1> %mask to i4
  %is_mask_right = icmp eq i4 %bits, 5
  %number = extractvalue {i32, i1} %pair, 0
  %is_number_right = icmp eq i32 %number, 7
  %overflow = extractvalue {i32, i1} %pair, 1
  %loaded = load volatile i1, ptr %local
  %a = and i1 %is_odd_right, %is_mask_right
  %b = and i1 %is_number_right, %overflow
  %c = and i1 %a, %b
  %is_right = and i1 %c, %loaded
  %status = select i1 %is_right, i32 0, i32 1
  store i32 %status, ptr %out
  br label %cleanup
cleanup:
  %block = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @free(ptr %block)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %frame
}

define i32 @main() {
  %out = alloca i32
  store i32 2, ptr %out
  %handle = call ptr @coroutine(i17 -3, <4 x i1> <i1 1, i1 0, i1 1, i1 0>, {i32, i1} {i32 7, i1 1}, i1 1, ptr %out)
  call void @llvm.coro.resume(ptr %handle)
  %status = load i32, ptr %out
  ret i32 %status
}
