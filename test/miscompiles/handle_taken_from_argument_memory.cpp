// A member coroutine moves a task into *this, resumes it, and clears the
// member. Meanwhile the task has moved itself away, through the global's name.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

struct Job {
  struct promise_type {
    Job get_return_object() {
      return Job(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  Job() = default;
  explicit Job(std::coroutine_handle<> h) : h(h) {}
  Job(Job &&other) noexcept : h(std::exchange(other.h, {})) {}
  Job &operator=(Job &&other) noexcept {
    if (h)
      h.destroy();
    h = std::exchange(other.h, {});
    return *this;
  }
  ~Job() {
    if (h)
      h.destroy();
  }
  std::coroutine_handle<> h;
};

struct Scheduler {
  Job run(Job job) {
    current = std::move(job);
    current.h.resume();
    current = Job();
    co_return;
  }
  void park() { parked = std::move(current); }
  Job current, parked;
} scheduler;

static int result;

Job work(int id) {
  scheduler.park();
  co_await std::suspend_always{};
  result = id;
}

[[gnu::noinline]] void submit(int id) {
  Job runner = scheduler.run(work(id));
  runner.h.resume();
}

int main() {
  submit(42);
  overwrite_stack();
  scheduler.parked.h.resume();
  CHECK(result == 42, "%d", result);
}
