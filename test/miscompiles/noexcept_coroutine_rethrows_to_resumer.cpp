// noexcept on a coroutine applies to its first call. An exception that
// unhandled_exception() throws in a later resumption reaches the caller of
// resume().
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O1 -fno-ident -fsanitize=undefined %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <exception>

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

static volatile bool should_throw = true;

static Job validate_input() noexcept {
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
  Job job = validate_input();
  try {
    job.handle.resume();
  } catch (int) {
  }
  job.handle.destroy();
}
