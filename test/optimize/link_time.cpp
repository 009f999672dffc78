// With the plugin in the linker, a coroutine from another file goes onto the
// stack. Without it, the same objects still link and run.
//
// RUN: %fermata_cxx -O2 -flto -DOTHER_FILE -c %s -o %t.other.o
// RUN: %fermata_cxx -O2 -flto -c %s -o %t.o
// RUN: %stock_cxx -O2 -flto -fuse-ld=lld -Wl,--load-pass-plugin=%plugin %t.o %t.other.o -o %t
// RUN: %t
// RUN: %stock_cxx -O2 -flto -fuse-ld=lld %t.o %t.other.o -o %t && %t without
//
// RUN: %fermata_cxx -O2 -g -flto=thin -DOTHER_FILE -c %s -o %t.other.o
// RUN: %fermata_cxx -O2 -g -flto=thin -c %s -o %t.o
// RUN: %stock_cxx -O2 -flto=thin -fuse-ld=lld -Wl,--load-pass-plugin=%plugin %t.o %t.other.o -o %t
// RUN: %t
// RUN: %stock_cxx -O2 -flto=thin -fuse-ld=lld %t.o %t.other.o -o %t && %t without

#ifdef OTHER_FILE
#define LIBRARY_WITHOUT_ALLOCATOR
#endif
#include "../support/library.h"

Generator upTo(long n);
Generator doubled(Generator source);
Task leaf(long v);

#ifdef OTHER_FILE
Generator upTo(long n) {
  for (long i = 0; i < n; ++i) {
    std::fflush(stdout);
    co_yield i;
  }
}

Generator doubled(Generator source) {
  for (const long v : source)
    co_yield 2 * v;
}

Task leaf(long v) {
  co_await Park{};
  co_return v;
}
#else
[[gnu::noinline]] static long sum(long n) {
  long total = 0;
  for (const long v : doubled(upTo(n)))
    total += v;
  return total;
}

// Its child lives across a suspend, which a stack does not.
static Task parent(long n) { co_return co_await leaf(n); }

int main(int argc, char **) {
  EXPECT(sum(opaque(4)), 12, argc > 1 ? 2 : 0);
  EXPECT(run(parent(opaque(4))), 4, 2);
}
#endif
