// Clang calls a constructor or destructor that is defined outside its class
// through an alias. The return object is still destroyed by the first call, and
// the promise's opt-out still holds.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

static int destroyed;

struct Proxy {
  ~Proxy();
  std::coroutine_handle<> h;
  int mark = 7;
};
Proxy::~Proxy() { destroyed += mark; }

struct Job {
  struct promise_type : CountedFrame {
    [[clang::annotate("fermata-no-elide")]] promise_type();
    Proxy get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  Job(const Proxy &from) : h(from.h) {}
  std::coroutine_handle<> h;
};
Job::promise_type::promise_type() {}

static Job work() { co_return; }

int main() {
  Job job = work();
  CHECK(destroyed == 7, "%d after the first call", destroyed);
  job.h.resume();
  job.h.destroy();
  CHECK(destroyed == 7, "%d in the end", destroyed);
  CHECK(allocations == 1, "%d allocations", allocations);
}
