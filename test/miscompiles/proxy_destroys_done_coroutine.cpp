// unhandled_exception() throws within the ramp function. The return object
// destroys the coroutine only if done() is true. The frame and the promise must
// be destroyed once.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
alignas(16) char arena[4096];
int promise_destructor_count, delete_count;
struct Task {
  struct Proxy {
    std::coroutine_handle<> handle;
    operator Task() {
      Task task{handle};
      handle = nullptr;
      return task;
    }
    ~Proxy() {
      if (handle && handle.done())
        handle.destroy();
    }
  };
  struct promise_type {
    static void *operator new(std::size_t) { return arena; }
    static void operator delete(void *) { ++delete_count; }
    ~promise_type() { ++promise_destructor_count; }
    Proxy get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<> handle;
};
volatile bool should_throw = true;
[[gnu::noinline]] Task validate_input() {
  if (should_throw)
    throw 1;
  co_await std::suspend_always{};
}
int main() {
  try {
    validate_input().handle.destroy();
  } catch (int) {
  }
  std::printf("promise_destructor_count=%d delete_count=%d\n",
              promise_destructor_count, delete_count);
  return !(promise_destructor_count == 1 && delete_count == 1);
}
