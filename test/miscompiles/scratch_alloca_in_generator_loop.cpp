// A long-lived coroutine uses alloca for scratch memory between two suspends.
// No block is used after the next suspend, so the heap must not grow with the
// number of resumptions.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <alloca.h>
#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <malloc.h>

struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  std::coroutine_handle<promise_type> handle;
};

static volatile int buffer_size = 1024;
static long total_length;

[[gnu::noinline]] static Task log_events(int size) {
  for (int sequence = 0;; ++sequence) {
    char *buffer = static_cast<char *>(alloca(size));
    total_length += std::snprintf(buffer, size, "%d", sequence);
    co_await std::suspend_always{};
  }
}

int main() {
  Task task = log_events(buffer_size);
  std::size_t initial_bytes = mallinfo2().uordblks;
  for (int i = 0; i < 1000; ++i)
    task.handle.resume();
  std::size_t added_bytes = mallinfo2().uordblks - initial_bytes;
  task.handle.destroy();
  if (added_bytes > 65536) {
    std::printf("FAIL: the heap grew by %zu bytes\n", added_bytes);
    return 1;
  }
}
