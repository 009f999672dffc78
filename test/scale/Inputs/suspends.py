"""Prints a coroutine with as many suspends in a row as the argument says."""

import sys

count = int(sys.argv[1])
print("""declare ptr @malloc(i64)
declare void @use(i32)
define ptr @long_one(i32 %v) presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br label %step0""")
for n in range(count):
    print(f"""step{n}:
  call void @use(i32 %v)
  %way{n} = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %way{n}, label %exit [i8 0, label %step{n + 1}]""")
print(f"""step{count}:
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}}""")
