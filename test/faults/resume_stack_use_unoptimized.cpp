// A big local that lives in the frame takes no room on the machine stack as
// well, also without optimization.
// Bound: the resumed body has a few scalars of its own; allow 4096 bytes, not
// 65536.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O0 -g %s -o %t && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t

#include "../support/test_support.h"

#include <cstdint>

using Steps = BasicSteps<>;

static std::uintptr_t top, deepest = -1;
[[gnu::noinline]] static void probe(char *p) {
  auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (here < deepest)
    deepest = here;
  *static_cast<volatile char *>(p) = 1;
}

[[gnu::noinline]] Steps buffered() {
  char buffer[65536];
  probe(buffer);
  co_await std::suspend_always{};
  probe(buffer + 65535);
}

int main() {
  top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  Steps s = buffered();
  while (!s.h.done())
    s.h.resume();
  s.h.destroy();
  CHECK(top - deepest <= 4096, "resuming takes %zu bytes of stack",
        std::size_t(top - deepest));
}
