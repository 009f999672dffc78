; Resumed code takes the addresses of two of its blocks and jumps to one, with no suspend in between.
; main returns 0 if the right block ran.
;
; RUN: %fermata_cxx -O0 -Wno-override-module %s -o %t && %t

@seen = global i32 0
@which = global i8 1
@target = global ptr null

define ptr @step() noinline presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %alloc = call ptr @malloc(i64 %size)
  %hdl = call ptr @llvm.coro.begin(token %id, ptr %alloc)
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %way, label %suspend [i8 0, label %resume
                                  i8 1, label %cleanup]
resume:
  %which = load volatile i8, ptr @which
  %first = icmp eq i8 %which, 0
  %label = select i1 %first, ptr blockaddress(@step, %a), ptr blockaddress(@step, %b)
  store volatile ptr %label, ptr @target
  %again = load volatile ptr, ptr @target
  indirectbr ptr %again, [label %a, label %b]
a:
  store i32 1, ptr @seen
  br label %cleanup
b:
  store i32 2, ptr @seen
  br label %cleanup
cleanup:
  %mem = call ptr @llvm.coro.free(token %id, ptr %hdl)
  call void @free(ptr %mem)
  br label %suspend
suspend:
  call void @llvm.coro.end(ptr %hdl, i1 false, token none)
  ret ptr %hdl
}

define i32 @main() {
  %hdl = call ptr @step()
  call void @llvm.coro.resume(ptr %hdl)
  %seen = load i32, ptr @seen
  %wrong = icmp ne i32 %seen, 2
  %status = zext i1 %wrong to i32
  ret i32 %status
}

declare ptr @malloc(i64)
declare void @free(ptr)
