// The conversion of the return object is inlined early, and has a local in a
// branch and one in a handler. It runs when the frame has been freed.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"
#include <cstring>

struct Message {
  char text[64];
};
static Message *volatile current;
static int reports;

[[gnu::noinline]] void report(Message *message) {
  current = message;
  if (std::strcmp(message->text, "failed") != 0)
    throw 1;
  ++reports;
}

template <bool ByHandler> struct Result {
  struct promise_type;
  struct Proxy {
    explicit Proxy(promise_type &promise) { promise.out = this; }
    Proxy(const Proxy &) = delete;
    [[gnu::noinline]] void check() const {
      if (!ok)
        throw 0;
    }
    [[gnu::always_inline]] operator Result() {
      if constexpr (ByHandler) {
        try {
          check();
        } catch (int) {
          Message message{"failed"};
          report(&message);
        }
      } else if (!ok) {
        Message message{"failed"};
        report(&message);
      }
      return {};
    }
    bool ok = false;
  };
  struct promise_type : GuardedFrame {
    Proxy get_return_object() { return Proxy(*this); }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() { out->ok = true; }
    void unhandled_exception() { throw; }
    Proxy *out;
  };
};

struct Require : std::suspend_always {
  bool await_ready() { return holds; }
  void await_suspend(std::coroutine_handle<> h) {
    published = h.address();
    h.destroy();
  }
  bool holds;
};

template <bool ByHandler> [[gnu::noinline]] Result<ByHandler> step(bool holds) {
  co_await Require{{}, holds};
  std::puts("went on");
}

int main() {
  for (volatile int holds = 0; holds != 2; holds = holds + 1) {
    step<false>(holds);
    step<true>(holds);
  }
  CHECK(reports == 2, "%d reports", reports);
}
