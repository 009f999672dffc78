// A noinline coroutine that cannot suspend allocates nothing, as with stock.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/library.h"

struct Detached {
  struct promise_type {
    Detached get_return_object() noexcept { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept {}
  };
};

[[gnu::noinline]] static Detached store(long &to, long value) {
  to = value;
  co_return;
}

[[clang::annotate("fermata-no-elide")]] static Detached counted(long &to) {
  ++to;
  co_return;
}

int main() {
  long result = 0;
  EXPECT((store(result, opaque(5)), result), 5, 0);
  EXPECT((counted(result), result), 6, 1);
}
