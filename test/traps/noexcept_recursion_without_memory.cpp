// If the frame of a noexcept coroutine cannot be allocated, the program
// terminates, at any depth of a recursion.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#define LIBRARY_WITHOUT_ALLOCATOR
#include "../support/library.h"

[[gnu::noinline]] void *operator new(std::size_t size) {
  if (allocations == 3)
    throw std::bad_alloc();
  return CountedFrame::operator new(size);
}
[[gnu::noinline]] void operator delete(void *p) noexcept { std::free(p); }
[[gnu::noinline]] void operator delete(void *p, std::size_t) noexcept {
  std::free(p);
}

static Task depth(long n) noexcept {
  co_return n == 0 ? 0 : 1 + co_await depth(n - 1);
}

int main() {
  std::set_terminate([] { std::_Exit(0); });
  try {
    run(depth(opaque(6)));
  } catch (const std::bad_alloc &) {
    CHECK(false, "the exception left a noexcept coroutine");
  }
  CHECK(false, "no allocation failed");
}
