// After unhandled_exception throws, final_suspend was never called, so
// destroy() must not run the destructor of its awaiter; after a normal end it
// must, once. (The cleanups that follow the unwinding coro.end are the ones
// that destroy() needs.)
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

static int awaiters, promises, locals;
struct Last : std::suspend_always {
  Last() noexcept { ++awaiters; }
  ~Last() { --awaiters; }
};
struct Local {
  Local() { ++locals; }
  ~Local() { --locals; }
};
struct Job {
  struct promise_type {
    promise_type() { ++promises; }
    ~promise_type() { --promises; }
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<> h;
};

[[gnu::noinline]] Job attempt(bool fail) {
  Local l;
  co_await std::suspend_always{};
  if (fail)
    throw 1;
}

int main() {
  for (volatile int fail = 0; fail < 2; fail = fail + 1) {
    Job j = attempt(fail);
    try {
      j.h.resume();
      j.h.resume();
    } catch (int) {
    }
    CHECK(j.h.done(), "not done (fail=%d)", fail);
    j.h.destroy();
    CHECK(!awaiters && !promises && !locals,
          "fail=%d: balance is %d final awaiters, %d promises, %d locals", fail,
          awaiters, promises, locals);
  }
}
