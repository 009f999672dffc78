// get_return_object() gives a Draft, and the return type's constructor takes it
// by value and may throw. That argument is a temporary of the first call, built
// after the coroutine has suspended. It must lie on the stack: it must not take
// the bytes of the suspended coroutine's variables.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "Inputs/types.h"

static void nothing(const void *) {}
static void (*volatile look)(const void *) = nothing;

static bool failed;
struct Draft {
  std::coroutine_handle<> h;
  long options[3] = {-1, -1, -1};
  Draft(std::coroutine_handle<> h) : h(h) {}
  Draft(Draft &&other) noexcept : h(other.h) {}
};

struct Job {
  struct promise_type {
    Draft get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { failed = true; }
  };
  std::coroutine_handle<> h;
  Job(Draft d) : h(d.h) { look(&d); }
};

static long total;
[[gnu::noinline]] Job sum(long a, long b) {
  co_await std::suspend_always{};
  look(nullptr);
  total = a + b;
}

int main() {
  volatile long a = 40, b = 2;
  Job job = sum(a, b);
  job.h.resume();
  CHECK(total == 42, "total %ld, expected 42", total);
  job.h.destroy();
}
