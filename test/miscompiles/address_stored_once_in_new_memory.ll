; LICM has hoisted the store of a local's address out of a loop that suspends, since no suspend
; can change memory fresh from malloc. The local must have that address in each round.
;
; RUN: %fermata_cxx -O0 -Wno-override-module %s -o %t && %t
; RUN: %fermata_cxx -O2 -Wno-override-module %s -o %t && %t

@moved = global i32 0

define void @compare(ptr captures(none) %holder, ptr %local) noinline {
  %stored = load volatile ptr, ptr %holder
  %differs = icmp ne ptr %stored, %local
  %count = zext i1 %differs to i32
  atomicrmw add ptr @moved, i32 %count monotonic
  ret void
}

define ptr @rounds() noinline presplitcoroutine {
entry:
  %local = alloca i64
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %alloc = call ptr @malloc(i64 %size)
  %hdl = call ptr @llvm.coro.begin(token %id, ptr %alloc)
  %holder = call noalias ptr @malloc(i64 8)
  br label %prologue
prologue:
  call void @llvm.lifetime.start.p0(ptr %local)
  store ptr %local, ptr %holder
  call void @llvm.lifetime.end.p0(ptr %local)
  br label %round
round:
  call void @llvm.lifetime.start.p0(ptr %local)
  call void @compare(ptr %holder, ptr %local)
  call void @llvm.lifetime.end.p0(ptr %local)
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %way, label %suspend [i8 0, label %round
                                  i8 1, label %cleanup]
cleanup:
  call void @free(ptr %holder)
  %mem = call ptr @llvm.coro.free(token %id, ptr %hdl)
  call void @free(ptr %mem)
  br label %suspend
suspend:
  call void @llvm.coro.end(ptr %hdl, i1 false, token none)
  ret ptr %hdl
}

define void @resume_deeper(ptr %hdl) noinline {
  %padding = alloca [256 x i8]
  store volatile i8 0, ptr %padding
  call void @llvm.coro.resume(ptr %hdl)
  store volatile i8 0, ptr %padding
  ret void
}

define i32 @main() {
  %hdl = call ptr @rounds()
  call void @resume_deeper(ptr %hdl)
  call void @llvm.coro.destroy(ptr %hdl)
  %moved = load i32, ptr @moved
  ret i32 %moved
}

declare noalias ptr @malloc(i64)
declare void @free(ptr captures(none))
