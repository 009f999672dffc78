; On AMDGPU, locals and globals have address spaces of their own. A coroutine whose array lies in
; the frame, a caller that owns it, and the noop coroutine are lowered to valid IR, which compiles.
; The input is IR, because clang crashes on such C++ before any lowering.
;
; DEFINE: %{check} = llc -mcpu=gfx90a %t.ll -o %t.s && FileCheck %s --input-file=%t.ll
; RUN: %fermata_opt -passes='default<O0>' -S %s -o %t.ll && %{check}
; RUN: %fermata_opt -passes='default<O2>' -S %s -o %t.ll
; LLVM 20 itself casts addresses on the owner's stack back and forth, so there it is left out.
; RUN: %if llvm-20 %{ llvm-extract -S --delete --func=owner %t.ll -o %t.rest && mv %t.rest %t.ll %}
; RUN: %{check}
; RUN: %fermata_opt -passes='default<O2>' -S %S/Inputs/gpu_noop.ll -o %t.ll && %{check}
;
; An address in the frame must not be truncated to a pointer into private memory.
; CHECK-NOT: addrspacecast ptr %{{[^ ]*}} to ptr addrspace(5)

target triple = "amdgcn-amd-amdhsa"

define ptr @lane(i32 %n, ptr %result) presplitcoroutine {
  %tile = alloca [8 x i32], addrspace(5)
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %need = call i1 @llvm.coro.alloc(token %id)
  br i1 %need, label %allocate, label %begin
allocate:
  %size = call i64 @llvm.coro.size.i64()
  %taken = call ptr @take(i64 %size)
  br label %begin
begin:
  %block = phi ptr [null, %0], [%taken, %allocate]
  %frame = call ptr @llvm.coro.begin(token %id, ptr %block)
  %flat = addrspacecast ptr addrspace(5) %tile to ptr
  call void @fill(ptr %flat)
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %how, label %out [i8 0, label %resumed  i8 1, label %free]
resumed:
  %at = getelementptr i32, ptr %flat, i32 %n
  %v = load i32, ptr %at
  store i32 %v, ptr %result
  %last = call i8 @llvm.coro.suspend(token none, i1 true)
  switch i8 %last, label %out [i8 1, label %free]
free:
  %memory = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @give(ptr %memory)
  br label %out
out:
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  ret ptr %frame
}

define void @owner(i32 %n, ptr %result) nounwind {
  %h = call ptr @lane(i32 %n, ptr %result)
  call void @llvm.coro.resume(ptr %h)
  call void @llvm.coro.destroy(ptr %h)
  ret void
}

declare ptr @take(i64) nounwind
declare void @give(ptr) nounwind
declare void @fill(ptr) nounwind
