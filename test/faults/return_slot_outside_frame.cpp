// A small result that is converted from get_return_object's value and returned
// in registers must not be kept in the frame, which may be freed before the
// return.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

struct Receipt {
  int code;
  struct Draft {
    int code;
  };
  Receipt(Draft d);
  struct promise_type : GuardedFrame {
    Draft get_return_object() noexcept { return {41}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
};
static void bump(int *p) { ++*p; }
static void (*volatile stamp)(int *) = bump;
Receipt::Receipt(Draft d) : code(d.code) { stamp(&code); }

static std::coroutine_handle<> parked;
struct Wait {
  bool ready;
  bool await_ready() noexcept { return ready; }
  void await_suspend(std::coroutine_handle<> h) noexcept { parked = h; }
  void await_resume() noexcept {}
};

[[gnu::noinline]] Receipt send(bool ready) { co_await Wait{ready}; }

int main() {
  volatile bool yes = true;
  int slow = send(!yes).code;
  parked.resume();
  int fast = send(yes).code;
  CHECK(slow == 42 && fast == 42 && frames_alive == 0,
        "codes %d and %d (expected 42), %d frames left", slow, fast,
        frames_alive.load());
}
