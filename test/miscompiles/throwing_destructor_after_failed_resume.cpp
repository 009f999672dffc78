// unhandled_exception() throws out of resume(), and the caller handles that.
// Its later destroy() runs a parameter's destructor that throws. No other
// exception is in flight, so this one reaches the caller of destroy().
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O1 -fno-ident -fsanitize=undefined %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <exception>

static volatile bool should_throw = true;

struct Transaction {
  Transaction() = default;
  // NOLINTNEXTLINE(performance-noexcept-move-constructor)
  Transaction(Transaction &&other) : is_open(true) { other.is_open = false; }
  ~Transaction() noexcept(false) {
    if (is_open && should_throw && !std::uncaught_exceptions())
      throw 2;
  }
  bool is_open = true;
};

struct Job {
  struct promise_type {
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<> handle;
};

[[gnu::noinline]] static Job update_record(Transaction) {
  if (should_throw)
    throw 1;
  co_return;
}

int main() {
  std::set_terminate([] {
    std::printf("FAIL: std::terminate was called\n");
    std::fflush(stdout);
    std::_Exit(1);
  });
  Job job = update_record({});
  int sum = 0;
  try {
    job.handle.resume();
  } catch (int code) {
    sum += code;
  }
  try {
    job.handle.destroy();
  } catch (int code) {
    sum += code;
  }
  if (sum != 3) {
    std::printf("FAIL: sum is %d, expected 3\n", sum);
    return 1;
  }
}
