// The value that get_return_object made is returned intact even when the body
// has already finished and freed the frame: none of its inputs may be reloaded
// from there.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

static std::coroutine_handle<> parked;
struct Wait {
  bool ready;
  bool await_ready() noexcept { return ready; }
  void await_suspend(std::coroutine_handle<> h) noexcept { parked = h; }
  void await_resume() noexcept {}
};
struct Ticket {
  long number, check;
  struct promise_type : GuardedFrame {
    long id;
    promise_type(long request, bool) : id(request) {}
    Ticket get_return_object() noexcept { return {id, id * 3}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
};
static long served;

[[gnu::noinline]] Ticket submit(long request, bool ready) {
  co_await Wait{ready};
  served += request;
}

int main() {
  volatile long request = 7;
  volatile bool yes = true;
  Ticket slow = submit(request, !yes);
  parked.resume();
  Ticket fast = submit(request + 1, yes);
  CHECK(slow.number == 7 && slow.check == 21 && fast.number == 8 &&
            fast.check == 24,
        "a ticket holds wrong numbers");
  CHECK(served == 15 && frames_alive == 0,
        "served %ld (expected 15), %d frames left", served,
        frames_alive.load());
}
