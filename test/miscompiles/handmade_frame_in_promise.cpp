// A hand-made frame is a member of the promise. Its resume function queues the
// enclosing coroutine, which must stay valid after longjmp.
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

static std::coroutine_handle<> pending_job;

struct Callback {
  void (*resume)(void *);
  void (*destroy)(void *);
};
static void queue_owner(void *callback);

struct Task {
  struct promise_type {
    Callback callback{queue_owner, nullptr};
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  std::coroutine_handle<promise_type> handle;
};
using Handle = std::coroutine_handle<Task::promise_type>;

static void queue_owner(void *callback) {
  pending_job =
      Handle::from_promise(*static_cast<Task::promise_type *>(callback));
}

struct Schedule : std::suspend_always {
  std::coroutine_handle<> await_suspend(Handle handle) noexcept {
    return std::coroutine_handle<>::from_address(&handle.promise().callback);
  }
};

static Task store_result(int value) {
  co_await Schedule{};
  result = value;
}

[[gnu::noinline]] void handle_request() noexcept {
  Task task = store_result(input);
  task.handle.resume();
  decode_input();
  task.handle.destroy();
}

int main() {
  if (!setjmp(error_target))
    handle_request();
  overwrite_stack();
  pending_job.resume();
  return check_result();
}
