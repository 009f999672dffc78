// The result is a plain pointer to a parameter's copy. The caller writes
// through it while the coroutine is suspended.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/detached.h"

struct Promise {
  explicit Promise(int &parameter) : slot(&parameter) {}
  int *get_return_object() { return std::exchange(slot, nullptr); }
  std::suspend_never initial_suspend() { return {}; }
  std::suspend_never final_suspend() noexcept { return {}; }
  void return_void() {}
  void unhandled_exception() {}
  int *slot;
};
template <> struct std::coroutine_traits<int *, int> {
  using promise_type = Promise;
};

static int result;

int *mailbox(int letter) {
  co_await Park{};
  result = letter;
}

int main() {
  *mailbox(1) = 42;
  parked.resume();
  CHECK(result == 42, "%d", result);
}
