// A child that its owner destroys only if it has finished, and otherwise lets
// go, can outlive the owner. So can a child that wakes its parent and then goes
// on running. Neither frame may lie in the parent's, although each is destroyed
// exactly once on every path.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t
// RUN: %fermata_cxx -O1 -fsanitize=thread %s -o %t && %t

#include "../support/test_support.h"

#include <atomic>
#include <thread>

using Steps = BasicSteps<Yielding<GuardedFrame>>;

// Starts at once. The later of the owner and the coroutine destroys the frame.
struct Future {
  struct promise_type : GuardedFrame {
    std::atomic<bool> released{false};
    struct Last : std::suspend_always {
      bool await_suspend(std::coroutine_handle<promise_type> h) noexcept {
        return !h.promise().released.exchange(true);
      }
    };
    Future get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() noexcept { return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  std::coroutine_handle<promise_type> h;
  ~Future() {
    if (h.promise().released.exchange(true))
      h.destroy();
  }
};

static std::coroutine_handle<> queued, root;
struct Enqueue : std::suspend_always {
  void await_suspend(std::coroutine_handle<> h) noexcept { queued = h; }
};
static std::atomic<int> phase;
static void wait_for(int n) {
  while (phase < n)
    std::this_thread::yield();
}
static void let_parent_be_destroyed() {
  phase = 1;
  wait_for(2);
}
static void finish_parent() {
  root.resume();
  root.destroy();
}
static void (*volatile meanwhile)();

static long total;
static Future child(long n) {
  volatile long kept = n;
  co_await Enqueue{};
  meanwhile();
  total += kept;
}
static Steps parent(long n) {
  Future f = child(n);
  co_await std::suspend_always{};
}
static Steps (*volatile start)(long) = parent;

int main() {
  meanwhile = let_parent_be_destroyed;
  root = start(40).h;
  root.resume();
  std::thread worker([] { queued.resume(); });
  wait_for(1);
  root.destroy();
  phase = 2;
  worker.join();

  meanwhile = finish_parent;
  root = start(2).h;
  root.resume();
  queued.resume();
  CHECK(total == 42 && frames_alive == 0,
        "total %ld (expected 42), %d frames left", total, frames_alive.load());
}
