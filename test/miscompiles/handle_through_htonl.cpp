// The address of a frame is published in network byte order through the library
// function htonl, and decoded after longjmp.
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

#include <arpa/inet.h>
#include <cstdint>
std::uint32_t request_id[2];
static Job store_result(int value) {
  result = value;
  co_return;
}

[[gnu::noinline]] void handle_request() {
  Job job = store_result(input);
  auto address = reinterpret_cast<std::uintptr_t>(job.handle.address());
  // The parentheses suppress glibc's macro.
  request_id[0] = (htonl)(address);
  request_id[1] = (htonl)(address >> 32);
  decode_input();
  job.handle.destroy();
}

int main() {
  if (!setjmp(error_target))
    handle_request();
  overwrite_stack();
  auto address = ntohl(request_id[0]) | std::uintptr_t{ntohl(request_id[1])}
                                            << 32;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  std::coroutine_handle<>::from_address(reinterpret_cast<void *>(address))
      .resume();
  return check_result();
}
