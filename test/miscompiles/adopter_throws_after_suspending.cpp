// A coroutine takes over a generator and suspends. Then the destructor of a
// parameter throws, so both outlive their caller.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/library.h"

static std::coroutine_handle<> queued;
static volatile bool fails = true;
static long sum;

struct [[clang::trivial_abi]] Check {
  Check() = default;
  Check(Check &&) noexcept : armed(false) {}
  ~Check() noexcept(false) {
    if (armed && fails)
      throw 1;
  }
  bool armed = true;
};

struct Job {
  struct promise_type {
    Job get_return_object() noexcept {
      queued = std::coroutine_handle<promise_type>::from_promise(*this);
      return {queued};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  std::coroutine_handle<> h;
};

static Generator count(long n) {
  for (long i = 1; i <= n; ++i)
    co_yield i;
}

static Job add(Generator values, Check) {
  for (long value : values)
    sum += value;
  co_return;
}

[[gnu::noinline]] void owner(long n) { add(count(n), {}).h.destroy(); }

int main() {
  try {
    owner(opaque(4));
  } catch (int) {
  }
  overwrite_stack();
  queued.resume();
  queued.destroy();
  CHECK(sum == 10, "%ld", sum);
}
