// An eager coroutine is suspended when its await_suspend calls longjmp. It has
// not ended, so its local stays valid.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

struct Job {
  struct promise_type {
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  std::coroutine_handle<> handle;
};

static std::jmp_buf error_target;
static volatile int input = 42, has_error = 1;
static int result;

[[gnu::noinline]] static void decode_input() noexcept {
  if (has_error)
    std::longjmp(error_target, 1);
}

[[gnu::noinline]] static void overwrite_stack() {
  volatile char bytes[4096];
  for (auto &byte : bytes)
    byte = 0x5a;
}

static int check_result() {
  if (result != 42)
    std::printf("FAIL: result is %d, expected 42\n", result);
  return result != 42;
}

struct Eager {
  struct promise_type {
    Eager get_return_object() { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
};
struct ReturnToLoop : std::suspend_always {
  void await_suspend(std::coroutine_handle<>) noexcept {
    std::longjmp(error_target, 1);
  }
};
int *registered_value;
static Eager register_value() {
  int values[64];
  values[0] = input;
  registered_value = values;
  co_await ReturnToLoop{};
  registered_value = nullptr;
}
[[gnu::noinline]] void handle_request() { register_value(); }

int main() {
  if (!setjmp(error_target))
    handle_request();
  overwrite_stack();
  result = *registered_value;
  return check_result();
}
