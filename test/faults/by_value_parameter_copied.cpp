// A struct passed by value on the stack is copied into the frame, at its full
// alignment, and is intact after the caller's stack has been overwritten.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O2 -fsanitize=address,undefined %s -o %t && %t

#include "../support/test_support.h"

#include <cstdint>

using Steps = BasicSteps<>;

struct alignas(16) Order {
  long item[6];
};
struct Tag {
  char text[19];
};
static long total;
static void inspect(const Order *o, const Tag *t) {
  CHECK(reinterpret_cast<std::uintptr_t>(o) % 16 == 0,
        "the parameter copy is misaligned");
  for (long v : o->item)
    total += v;
  total += t->text[18];
}
[[gnu::noinline]] static long sum(const Order &o) {
  return o.item[0] + o.item[5];
}
static void (*volatile look)(const Order *, const Tag *) = inspect;

[[gnu::noinline]] Steps escapes(Tag t, Order o) {
  co_await std::suspend_always{};
  look(&o, &t);
}
[[gnu::noinline]] Steps only_reads(char c, const Order o) {
  co_await std::suspend_always{};
  total += sum(o) + c;
}
[[gnu::noinline]] static Steps start(long k, bool first) {
  Order o{{k, 2 * k, 3 * k, 4 * k, 5 * k, 6 * k}};
  Tag t{};
  t.text[18] = 9;
  return first ? escapes(t, o) : only_reads(char(k), o);
}
int main() {
  volatile long k = 2;
  Steps both[] = {start(k, true), start(k, false)};
  for (Steps s : both) {
    while (overwrite_stack(), !s.h.done())
      s.h.resume();
    s.h.destroy();
  }
  CHECK(total == 67, "total %ld, expected 67", total);
}
