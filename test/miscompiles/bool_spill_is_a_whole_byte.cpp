// A spilled i1 shares a byte with the dead pointer `balance`. After fusion,
// LICM can load a field before a loop and store it afterwards, also while the
// byte belongs to the pointer. An i1 access would then clear seven of its bits.
// The wrong result needs a rare loop, so this checks the cause.
//
// RUN: %fermata_cxx -O2 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not='{{(load|store) i1[ ,]}}'
// CHECK: define {{.*}}withdraw{{.*}}.resume

#include <coroutine>

struct Steps {
  struct promise_type {
    long value;
    Steps get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept {}
  };
  std::coroutine_handle<promise_type> handle;
};

bool is_empty(int *balance) noexcept;

Steps withdraw(int *balance, bool *result) {
  bool was_empty = is_empty(balance);
  co_await std::suspend_always{};
  *result = was_empty;
}
