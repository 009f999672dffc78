// A callee that touches only its arguments may still synchronize. No load or
// store of a resume function moves past it.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"
#include <thread>

static std::atomic<bool> given, taken;
[[gnu::noinline]] void handOver(std::atomic<bool> &give,
                                std::atomic<bool> &done) noexcept {
  give.store(true, std::memory_order_release);
  while (!done.load(std::memory_order_acquire)) {
  }
}

static int first() { return 1; }
static int second() { return 2; }
struct {
  int (*low)(), (*high)();
} pair;

struct Giving {
  struct promise_type {
    std::coroutine_handle<> next;
    struct Last : std::suspend_always {
      std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> h) noexcept {
        const std::coroutine_handle<> next = h.promise().next;
        pair.low = first;
        handOver(given, taken);
        pair.high = second;
        return next;
      }
    };
    Giving get_return_object() noexcept {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  std::coroutine_handle<promise_type> h;
};

[[gnu::noinline]] Giving give() { co_return; }
[[gnu::noinline]] BasicSteps<> follow() { co_return; }

int main() {
  const Giving giver = give();
  const BasicSteps<> follower = follow();
  giver.h.promise().next = follower.h;
  std::thread taker([&] {
    while (!given.load(std::memory_order_acquire)) {
    }
    CHECK(pair.low == first, "a store came after the call");
    giver.h.promise().next = std::noop_coroutine();
    taken.store(true, std::memory_order_release);
  });
  giver.h.resume();
  taker.join();
  CHECK(follower.h.done(), "a load came after the call");
  giver.h.destroy();
  follower.h.destroy();
}
