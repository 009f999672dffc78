; A Swift-style accessor: it lends the address of dynamic storage, takes its error slot along,
; and returns results. The frame lies in the buffer, so only that storage is allocated.
;
; RUN: %run_everywhere
;
; CHECK:      allocated 88
; CHECK-NEXT: misaligned 0
; CHECK-NEXT: freed 0
; CHECK-NEXT: result 42
; CHECK-NEXT: error 7

@allocated = constant [15 x i8] c"allocated %ld\0A\00"
@misaligned = constant [16 x i8] c"misaligned %ld\0A\00"
@freed = constant [11 x i8] c"freed %ld\0A\00"
@result = constant [12 x i8] c"result %ld\0A\00"
@error = constant [11 x i8] c"error %ld\0A\00"
@pool = global [256 x i8] zeroinitializer, align 64

declare i32 @printf(ptr, ...)
declare swiftcc i64 @prototype(ptr, i64, ptr swifterror)

define ptr @allocate(i64 %size) {
  call i32 (ptr, ...) @printf(ptr @allocated, i64 %size)
  ret ptr getelementptr (i8, ptr @pool, i64 16)
}

define void @release(ptr %block) {
  %address = ptrtoint ptr %block to i64
  %distance = sub i64 %address, ptrtoint (ptr getelementptr (i8, ptr @pool, i64 16) to i64)
  call i32 (ptr, ...) @printf(ptr @freed, i64 %distance)
  ret void
}

define swiftcc void @fail(ptr swifterror %slot) noinline {
  store ptr inttoptr (i64 7 to ptr), ptr %slot
  ret void
}

define swiftcc {ptr, ptr} @lend(ptr %buffer, i64 %size, ptr swifterror %slot) {
  %id = call token @llvm.coro.id.retcon.once(i32 32, i32 8, ptr %buffer, ptr @prototype, ptr @allocate, ptr @release)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %token = call token @llvm.coro.alloca.alloc.i64(i64 %size, i32 64)
  %storage = call ptr @llvm.coro.alloca.get(token %token)
  %resumed = call {i64, ptr} (...) @llvm.coro.suspend.retcon.sl_i64p0s(ptr %storage)
  %stored = load i64, ptr %storage
  call void @llvm.coro.alloca.free(token %token)
  call swiftcc void @fail(ptr swifterror %slot)
  %factor = extractvalue {i64, ptr} %resumed, 0
  %product = mul i64 %stored, %factor
  %results = call token (...) @llvm.coro.end.results(i64 %product)
  call void @llvm.coro.end(ptr %frame, i1 false, token %results)
  unreachable
}

define i32 @main() {
  %buffer = alloca [4 x i64], align 8
  %slot = alloca swifterror ptr
  store ptr null, ptr %slot
  %ramp = call ptr @llvm.coro.prepare.retcon(ptr @lend)
  %lent = call swiftcc {ptr, ptr} %ramp(ptr %buffer, i64 40, ptr swifterror %slot)
  %continuation = extractvalue {ptr, ptr} %lent, 0
  %storage = extractvalue {ptr, ptr} %lent, 1
  %address = ptrtoint ptr %storage to i64
  %rest = urem i64 %address, 64
  call i32 (ptr, ...) @printf(ptr @misaligned, i64 %rest)
  store i64 21, ptr %storage
  %product = call swiftcc i64 %continuation(ptr %buffer, i64 2, ptr swifterror %slot)
  %thrown = load ptr, ptr %slot
  call i32 (ptr, ...) @printf(ptr @result, i64 %product)
  call i32 (ptr, ...) @printf(ptr @error, ptr %thrown)
  ret i32 0
}
