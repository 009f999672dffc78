// The body of a naked function says nothing about what it does: it reads its
// arguments from registers, and returns although its IR ends in unreachable. A
// handle that is given to one lives on. x86-64.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "Inputs/types.h"

[[gnu::naked]] static void *exchange(void **, void *) noexcept {
  asm("xchg %rsi, (%rdi); mov %rsi, %rax; ret");
}

static void *mailbox;

static Gen once(long value) { co_yield value; }
[[gnu::noinline]] static void post(long value) {
  Gen g = once(value);
  exchange(&mailbox, std::exchange(g.h, {}).address());
}

int main() {
  volatile long value = 42;
  post(value);
  scribble_on_stack();
  Gen g(std::coroutine_handle<Gen::promise_type>::from_address(mailbox));
  return !g.next() || g.value() != 42;
}
