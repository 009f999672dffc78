// Once await_suspend has published its handle, another thread may run the
// coroutine to its end and free it. Any later access by the first thread, even
// one that changes nothing, is a race that ThreadSanitizer reports.
//
// RUN: %fermata_cxx -O0 -fsanitize=thread %s -o %t && %t
// RUN: %fermata_cxx -O2 -fsanitize=thread %s -o %t && %t
// RUN: %fermata_cxx -O2 -fsanitize=address,undefined %s -o %t && %t

#include "../support/test_support.h"

#include <thread>

constexpr int jobs = 8, rounds = 50;
static std::atomic<void *> mailboxes[jobs];
static std::atomic<long> total, finished;

template <class Result> struct Hop : std::suspend_always {
  int job;
  Result await_suspend(std::coroutine_handle<> h) const noexcept {
    mailboxes[job].store(h.address(), std::memory_order_release);
    if constexpr (requires { Result::from_address(nullptr); })
      return std::noop_coroutine();
    else
      return Result(true);
  }
};

struct Task : MovableTask<Task> {
  using MovableTask::MovableTask;
};
struct Detached {
  struct promise_type {
    Detached get_return_object() noexcept { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
};

static Task triple(int job, long n) {
  long sum = n;
  co_await Hop<void>{{}, job};
  sum += n;
  co_await Hop<bool>{{}, job};
  sum += n;
  co_await Hop<std::coroutine_handle<>>{{}, job};
  co_return sum;
}

static Detached run(int job) {
  long sum = 0;
  for (long i = 1; i <= rounds; ++i)
    sum += co_await triple(job, i);
  total.fetch_add(sum, std::memory_order_relaxed);
  finished.fetch_add(1, std::memory_order_relaxed);
}

// The threads take turns at each mailbox. The turn is relaxed, so that only the
// handle's publication orders their accesses to a frame.
static std::atomic<int> turns[jobs];
static void work(int self) {
  while (finished.load(std::memory_order_relaxed) < jobs) {
    for (int job = 0; job < jobs; ++job) {
      if (turns[job].load(std::memory_order_relaxed) != self)
        continue;
      if (void *frame =
              mailboxes[job].exchange(nullptr, std::memory_order_acquire)) {
        turns[job].store(1 - self, std::memory_order_relaxed);
        std::coroutine_handle<>::from_address(frame).resume();
      }
    }
    std::this_thread::yield();
  }
}

int main() {
  std::thread first(work, 0), second(work, 1);
  for (int job = 0; job < jobs; ++job)
    run(job);
  first.join();
  second.join();
  CHECK(total == 3L * jobs * rounds * (rounds + 1) / 2, "total %ld",
        total.load());
}
