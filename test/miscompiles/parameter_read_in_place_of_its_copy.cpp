// The ramp destroys an original parameter, and gives up its stack, when the
// coroutine first suspends. Resumed code must read the copy.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"
#include <cstring>

template <int Size> struct [[clang::trivial_abi]] Key {
  char bytes[Size];
  [[gnu::noinline]] ~Key() { explicit_bzero(bytes, Size); }
};

struct Name {
  char bytes[16];
};

// An allocator sees the originals, which keeps them in memory.
struct NamedFrame {
  [[gnu::noinline]] static void *operator new(std::size_t size,
                                              const Name &name) {
    last_size = name.bytes[size % 16] != 0;
    return std::malloc(size);
  }
  // NOLINTNEXTLINE(misc-new-delete-overloads): a frame is freed by this one.
  static void operator delete(void *p) { std::free(p); }
};

static char seen[32];

template <class Frame, class Parameter>
[[gnu::noinline]] BasicSteps<Frame> copy_out(Parameter parameter) {
  std::memcpy(seen, parameter.bytes, sizeof parameter.bytes);
  co_return;
}

template <class Frame, class Parameter> void check(char letter) {
  Parameter parameter;
  std::memset(parameter.bytes, letter, sizeof parameter.bytes);
  auto steps = copy_out<Frame>(parameter);
  overwrite_stack();
  finish(steps);
  CHECK(!std::memcmp(seen, parameter.bytes, sizeof parameter.bytes),
        "%c was read as %d", letter, seen[0]);
}

int main() {
  check<PlainFrame, Key<32>>('a');
  check<PlainFrame, Key<16>>('b');
  check<NamedFrame, Name>('c');
}
