// handle_request() resumes a heap coroutine of its own translation unit, and
// then publishes a job from another one. The job must stay valid after longjmp.
//
// RUN: %fermata_cxx -O2 -flto=thin -DUNIT=1 -c %s -o %t.1.o
// RUN: %fermata_cxx -O2 -flto=thin -DUNIT=2 -c %s -o %t.2.o
// RUN: %stock_cxx -O2 -flto=thin -fuse-ld=lld %linker_plugin %t.1.o %t.2.o -o %t && %t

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

extern int result;
Job store_result(int value);

#if UNIT == 2
int result;
Job store_result(int value) {
  result = value;
  co_return;
}
#else
static std::jmp_buf error_target;
static volatile int input = 42, has_error = 1;
static std::coroutine_handle<> pending_job;

[[gnu::noinline]] static void decode_input() noexcept {
  if (has_error)
    std::longjmp(error_target, 1);
}
[[gnu::noinline]] static void overwrite_stack() {
  volatile char bytes[4096];
  for (auto &byte : bytes)
    byte = 0x5a;
}
static volatile int sink;

// The buffer exceeds the budget for the stack, so this frame stays on the heap.
Job fill_buffer(int value) {
  unsigned char buffer[16384];
  buffer[input] = value;
  co_await std::suspend_always{};
  if (value)
    sink = buffer[input];
}

[[gnu::noinline]] void handle_request() noexcept {
  Job reader = fill_buffer(input);
  while (!reader.handle.done())
    reader.handle.resume();
  reader.handle.destroy();

  Job job = store_result(input);
  pending_job = job.handle;
  decode_input();
  pending_job = nullptr;
  job.handle.destroy();
}
void (*volatile request_handler)() noexcept = handle_request;

int main() {
  if (!setjmp(error_target))
    request_handler();
  overwrite_stack();
  pending_job.resume();
  if (result != 42)
    std::printf("FAIL: result is %d, expected 42\n", result);
  return result != 42;
}
#endif
