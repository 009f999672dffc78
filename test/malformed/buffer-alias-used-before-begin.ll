; The ramp reads the retcon buffer through another parameter before coro.begin.
;
; RUN: %expect_error %fermata_cxx -O0 -c %s -o %t.o | FileCheck %s
; CHECK: error{{.*}}escapes before llvm.coro.begin, which cannot move to the entry

@holder = global ptr null
define {ptr, i64} @read_local(ptr %buffer, ptr %alias, i1 %flag) presplitcoroutine noinline {
entry:
  %local = alloca i64
  store volatile ptr %local, ptr @holder
  %input = load i64, ptr %alias
  %id = call token @llvm.coro.id.retcon(i32 8, i32 8, ptr %buffer, ptr @prototype, ptr @malloc, ptr @free)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  store i64 %input, ptr %local
  call void (...) @llvm.coro.suspend.retcon.isVoid(i64 0)
  %loaded = load volatile i64, ptr %local
  %value = add i64 %loaded, %input
  call void (...) @llvm.coro.suspend.retcon.isVoid(i64 %value)
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
}
declare {ptr, i64} @prototype(ptr)
declare ptr @malloc(i64)
declare void @free(ptr)
