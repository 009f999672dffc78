; The noop coroutine on AMDGPU, where its frame is a global in another address space.

target triple = "amdgcn-amd-amdhsa"

define ptr @nobody() {
  %h = call ptr @llvm.coro.noop()
  ret ptr %h
}
