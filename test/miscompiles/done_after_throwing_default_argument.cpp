// unhandled_exception throws in the ramp, after a default argument that may
// throw and has a destructor. The coroutine must be done when the return object
// is destroyed.
//
// Clang 20 and 21 free the frame before they destroy the return object.
// UNSUPPORTED: llvm-20, llvm-21
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
volatile bool should_throw;
bool was_done = true;
struct Context {
  Context() {
    if (should_throw)
      throw 2.0;
  }
  ~Context() {}
};
struct Proxy {
  std::coroutine_handle<> handle;
  ~Proxy() { was_done = handle.done(); }
};
struct Task {
  Task(Proxy &&) {}
  struct promise_type {
    Proxy get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception(const Context & = Context()) { throw; }
  };
};
Task throw_in_body() {
  throw 1;
  co_return;
}
int main() {
  try {
    throw_in_body();
    return 2;
  } catch (int) {
  }
  return was_done ? 0 : 1;
}
