// The copy of a parameter is first written by the body, and read by its
// destructor when the finished coroutine is destroyed. The conversion of the
// return object may throw, so a cleanup of the first call also names that copy.
// It must lie in the frame all the same.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>

static volatile int input = 42;
static volatile bool should_throw = false;
static int reported_value;

// The move constructor leaves the buffer uninitialized: it has no contents yet.
struct Report {
  Report() {}
  // NOLINTNEXTLINE(performance-noexcept-move-constructor)
  Report(Report &&) {}
  [[gnu::noinline]] ~Report() {
    if (is_reporting)
      reported_value = values[0];
  }
  static inline bool is_reporting;
  int values[4];
};

struct Task {
  struct Proxy {
    [[gnu::noinline]] operator Task() {
      if (should_throw)
        throw 1;
      return {handle};
    }
    std::coroutine_handle<> handle;
  };
  struct promise_type {
    Proxy get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  std::coroutine_handle<> handle;
};

[[gnu::noinline]] static Task fill_report(Report report) {
  report.values[0] = input;
  co_return;
}

[[gnu::noinline]] static void overwrite_stack() {
  volatile char bytes[4096];
  for (auto &byte : bytes)
    byte = 0x5a;
}

int main() {
  Task task = fill_report({});
  task.handle.resume();
  overwrite_stack();
  Report::is_reporting = true;
  task.handle.destroy();
  if (reported_value != 42) {
    std::printf("FAIL: reported_value is %d, expected 42\n", reported_value);
    return 1;
  }
}
