// Memory from alloca() of variable size may be used after a suspend, also if
// the promise's operator delete is empty, as with an arena.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
alignas(16) char arena[4096];
struct Task {
  struct promise_type {
    static void *operator new(std::size_t) { return arena; }
    static void operator delete(void *) {}
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};
int result;
Task read_buffer(int size) {
  auto *buffer = (unsigned char *)__builtin_alloca(size);
  __builtin_memset(buffer, 7, size);
  co_await std::suspend_always{};
  result = buffer[size / 2];
}
volatile int buffer_size = 100;
int main() {
  Task task = read_buffer(buffer_size);
  task.handle.resume();
  task.handle.destroy();
  std::printf("result=%d\n", result);
  return result != 7;
}
