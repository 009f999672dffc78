// A variable that is not changed between setjmp and longjmp keeps its value
// (C17 7.13.2.1). Here both run in one resumption, and no destructor is
// skipped. 'request' is needed only where setjmp returns the second time, so
// 'row', which is filled after the first, must not take its bytes.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "Inputs/types.h"
#include <csetjmp>

// A C library that reports errors as libpng and libjpeg do.
static std::jmp_buf on_error;
static void bad_row(long *row) noexcept {
  for (int i = 0; i < 8; ++i)
    row[i] = -1;
  std::longjmp(on_error, 1);
}

static void (*volatile read_row)(long *) noexcept = bad_row;

static long failed_request, total;
[[gnu::noinline]] static Steps decode(long request) {
  if (setjmp(on_error)) {
    failed_request = request;
    co_return;
  }
  struct {
    long pixels[8];
  } row;
  read_row(row.pixels);
  co_await std::suspend_always{};
  total = row.pixels[0];
}

int main() {
  volatile long request = 42;
  Steps s = decode(request);
  s.h.resume();
  CHECK(s.h.done() && failed_request == 42, "request %ld failed, expected 42",
        failed_request);
  s.h.destroy();
}
