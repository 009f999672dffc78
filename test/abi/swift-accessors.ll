; Swift says that an accessor does not capture `self`, though its continuation reads it. The store
; before that must stay, and `self` must lie in the frame of a caller that yields in between.
;
; RUN: %run_everywhere
; CHECK:      self 2
; CHECK-NEXT: self 3

@text = constant [10 x i8] c"self %ld\0A\00"
@table = global ptr @inner

declare swiftcc void @prototype(ptr noalias, i1)
declare i32 @printf(ptr, ...)
declare ptr @malloc(i64)
declare void @free(ptr)

define swiftcc {ptr, ptr} @inner(ptr noalias %buffer, ptr captures(none) %self) {
  %id = call token @llvm.coro.id.retcon.once(i32 32, i32 8, ptr %buffer, ptr @prototype, ptr @malloc, ptr @free)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %unwinds = call i1 (...) @llvm.coro.suspend.retcon.i1(ptr %self)
  %value = load i64, ptr %self
  call i32 (ptr, ...) @printf(ptr @text, i64 %value)
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
}

define swiftcc {ptr, ptr} @outer(ptr noalias %buffer) noinline {
  %own = alloca [32 x i8], align 8
  %self = alloca i64
  %id = call token @llvm.coro.id.retcon.once(i32 32, i32 8, ptr %buffer, ptr @prototype, ptr @malloc, ptr @free)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  store i64 3, ptr %self
  %accessor = load volatile ptr, ptr @table
  %pair = call swiftcc {ptr, ptr} %accessor(ptr noalias %own, ptr captures(none) %self)
  %continuation = extractvalue {ptr, ptr} %pair, 0
  %unwinds = call i1 (...) @llvm.coro.suspend.retcon.i1(ptr null)
  call swiftcc void %continuation(ptr %own, i1 false)
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
}

define void @overwriteStack() noinline {
  %bytes = alloca [256 x i8]
  call void @llvm.memset.p0.i64(ptr %bytes, i8 -1, i64 256, i1 true)
  ret void
}

define i32 @main() {
  %buffer = alloca [32 x i8], align 8
  %self = alloca i64
  store i64 1, ptr %self
  %accessor = load volatile ptr, ptr @table
  %first = call swiftcc {ptr, ptr} %accessor(ptr noalias %buffer, ptr captures(none) %self)
  store i64 2, ptr %self
  %end.first = extractvalue {ptr, ptr} %first, 0
  call swiftcc void %end.first(ptr %buffer, i1 false)

  %second = call swiftcc {ptr, ptr} @outer(ptr noalias %buffer)
  call void @overwriteStack()
  %end.second = extractvalue {ptr, ptr} %second, 0
  call swiftcc void %end.second(ptr %buffer, i1 false)
  ret i32 0
}
