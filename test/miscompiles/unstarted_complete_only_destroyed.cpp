// Extension: [[clang::coro_only_destroy_when_complete]]. A lazy task that is
// dropped before it was ever started breaks the attribute's promise to the
// letter, but libraries do it, and stock clang cleans up right: at the initial
// suspend, as at the final one, just the parameters and the promise exist.
// Destroying the task must free them and return, whether or not its body can
// reach the final suspend.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O0 %conservative %s -o %t && %t
// RUN: %fermata_cxx -O2 %conservative %s -o %t && %t
//
// Also as users build it, without -fermata-verify.
// RUN: %fermata_cxx -O0 %unverified %s -o %t && %t
// RUN: %fermata_cxx -O2 %unverified %s -o %t && %t

#include "Inputs/types.h"
#include <memory>

static int promises, tickets;
struct Ticket {
  Ticket() { ++tickets; }
  ~Ticket() { --tickets; }
};

struct [[clang::coro_only_destroy_when_complete]] Job {
  struct promise_type {
    promise_type() { ++promises; }
    ~promise_type() { --promises; }
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  std::coroutine_handle<> h;
};

static Job once(std::unique_ptr<Ticket>) { co_await std::suspend_always{}; }
static Job forever(std::unique_ptr<Ticket>) {
  for (;;)
    co_await std::suspend_always{};
}

static void (*volatile drop)(Job) = [](Job job) { job.h.destroy(); };

int main() {
  for (int shape = 0; shape < 2; ++shape) {
    drop((shape ? forever : once)(std::make_unique<Ticket>()));
    CHECK(promises == 0 && tickets == 0,
          "shape %d left %d promises and %d tickets", shape, promises, tickets);
  }
}
