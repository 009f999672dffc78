// await_suspend receives a 256-bit vector from a function that is built without
// AVX. The coroutine is built with AVX2, and so has another calling convention
// for that type. All eight elements must arrive.
//
// REQUIRES: avx2
// RUN: %fermata_cxx -O0 -Wno-psabi %s -o %t && %t
// RUN: %fermata_cxx -O2 -Wno-psabi %s -o %t && %t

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

using Vector = float __attribute__((vector_size(32)));

static volatile float input = 1;
static float total;

[[gnu::noinline]] Vector make_vector() {
  float value = input;
  return Vector{value, value, value, value, value, value, value, value};
}

struct AddElements : std::suspend_always {
  void await_suspend(std::coroutine_handle<>) {
    Vector vector = make_vector();
    for (int i = 0; i < 8; ++i)
      total += vector[i];
  }
};

[[gnu::target("avx2"), gnu::noinline]] Task add_elements() {
  co_await AddElements{};
}

int main() {
  run_task(add_elements());
  if (total != 8) {
    std::printf("FAIL: total is %g, expected 8\n", total);
    return 1;
  }
}
