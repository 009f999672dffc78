// The address of a frame is published as hexadecimal text through a lookup
// table, and parsed again after longjmp.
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

#include <cstdint>
char request_id[17];
static Job store_result(int value) {
  result = value;
  co_return;
}

[[gnu::noinline]] void handle_request() {
  Job job = store_result(input);
  auto address = reinterpret_cast<std::uintptr_t>(job.handle.address());
  for (int index = 15; index >= 0; --index, address >>= 4)
    request_id[index] = "0123456789abcdef"[address & 15];
  decode_input();
  job.handle.destroy();
}

int main() {
  if (!setjmp(error_target))
    handle_request();
  overwrite_stack();
  std::coroutine_handle<>::from_address(
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      reinterpret_cast<void *>(std::strtoull(request_id, nullptr, 16)))
      .resume();
  return check_result();
}
