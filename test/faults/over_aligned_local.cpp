// A local declared alignas(64) is so aligned when it lives in the frame,
// although operator new promises only 16. The lowering can ask for 48 more
// bytes and align the slot inside the block. (Extended alignment is
// conditionally supported; a compiler that accepts it must honour it.)
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

#include <cstdint>

// Frames get what plain operator new promises and no more: 16 modulo 256.
struct SkewedFrame {
  [[gnu::noinline]] static void *operator new(std::size_t size) {
    char *volatile block = static_cast<char *>(
        std::aligned_alloc(256, (size + 16 + 255) / 256 * 256));
    if (!block)
      std::abort();
    return block + 16;
  }
  [[gnu::noinline]] static void operator delete(void *p) {
    std::free(static_cast<char *>(p) - 16);
  }
};

using Steps = BasicSteps<SkewedFrame>;

struct alignas(64) CacheLine {
  long counter;
};
static void inspect(void *p) {
  unsigned off = reinterpret_cast<std::uintptr_t>(p) % 64;
  CHECK(off == 0, "an alignas(64) local lies at %u modulo 64", off);
}
static void (*volatile look)(void *) = inspect;

[[gnu::noinline]] Steps tally() {
  CacheLine line{1};
  look(&line);
  co_await std::suspend_always{};
  look(&line);
  CHECK(line.counter == 1, "the local lost its value");
}

int main() { finish(tally()); }
