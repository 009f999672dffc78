// A replaced allocator gets only its own blocks, and only while it exists. This
// one is made at its first use, and its library keeps it private.
//
// RUN: rm -rf %t && mkdir %t && echo '{ global: main; local: *; };' > %t/map
// RUN: %cached_cxx %s -o %t/a && %t/a
// RUN: %cached_cxx -fno-exceptions -fPIC -shared -Wl,--version-script=%t/map \
// RUN:   %s -o %t/main.so
// RUN: %stock_cxx %t/main.so -o %t/a && %t/a

#include "Inputs/job.h"

namespace {
struct Heap {
  alignas(16) char bytes[4096];
  std::size_t used = 0;
  int live = 0;
  Heap() { std::puts("a heap is made"); }
  ~Heap() { CHECK(live == 0, "%d blocks outlive their heap", live); }
};
} // namespace

static Heap &heap() {
  static Heap only;
  return only;
}

[[gnu::noinline]] void *operator new(std::size_t size) {
  ++heap().live;
  return heap().bytes +
         std::exchange(heap().used, heap().used + (size + 15) / 16 * 16);
}

[[gnu::noinline]] void operator delete(void *block) noexcept {
  CHECK(std::size_t(block) - std::size_t(heap().bytes) < heap().used,
        "a block of another heap");
  --heap().live;
}

int main() {
  burst(job<4>, 3);
  burst(job<8, CountedFrame>, 3);
  CHECK(heap().live == 6, "%d blocks are cached", heap().live);
}
