// std::fill(begin, end) on a local array writes end - begin elements. LLVM turns
// the loop into a memset, and puts the ptrtoint of the array that its length
// needs before coro.begin. That integer must be the array's address in the
// frame.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -Os %s -o %t && %t
// RUN: %fermata_cxx -O3 -g %s -o %t && %t

#include <algorithm>
#include <array>
#include <coroutine>
#include <cstdio>
#include <cstdlib>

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

static void run_task(Task task) {
  while (!task.handle.done())
    task.handle.resume();
  task.handle.destroy();
}

static volatile int threshold = 5;
static int sum;

static Task clear_small_values(int limit) {
  std::array<int, 8> values{1, 2, 3, 4, 5, 6, 7, 8};
  auto end = std::lower_bound(values.begin(), values.end(), limit);
  std::fill(values.begin(), end, 0);
  co_await std::suspend_always{};
  for (int value : values)
    sum += value;
}

int main() {
  run_task(clear_small_values(threshold));
  if (sum != 26) {
    std::printf("FAIL: sum is %d, expected 26\n", sum);
    return 1;
  }
}
