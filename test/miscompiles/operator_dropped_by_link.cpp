// ThinLTO drops a replaced operator delete that nothing calls. A coroutine that
// is lowered after that must not bring the first call of it.
//
// RUN: %stock_cxx -O2 -flto=thin -fsized-deallocation -DHEAP -c %s -o %t.heap.o
// RUN: %stock_cxx -O2 -flto=thin -fsized-deallocation -c %s -o %t.o
// RUN: %stock_cxx -O2 -flto=thin -static-libstdc++ -fuse-ld=lld %t.o %t.heap.o \
// RUN:   -Wl,--load-pass-plugin=%plugin -Wl,-mllvm,-load=%plugin \
// RUN:   -Wl,-mllvm,-fermata-cache=all -o %t
// RUN: %t

#include "../support/test_support.h"

#ifdef HEAP

[[gnu::noinline]] void *operator new(std::size_t size) {
  return (char *)std::malloc(size + 16) + 16;
}
[[gnu::noinline]] void operator delete(void *block) noexcept {
  std::free((char *)block - 16);
}
[[gnu::noinline]] void operator delete(void *block, std::size_t) noexcept {
  std::free((char *)block - 16);
}

#else

using Steps = BasicSteps<Yielding<>>;

static long first_of(Steps steps) noexcept {
  steps.h.resume();
  long value = steps.h.promise().value;
  steps.h.destroy();
  return value;
}

static Steps depth(long n) { co_yield n ? first_of(depth(n - 1)) + 1 : 0; }

int main(int argc, char **) {
  CHECK(first_of(depth(argc + 6)) == 7, "a wrong depth");
}

#endif
