// A coroutine awaits two polymorphic awaiters of unrelated types from an
// unnamed namespace. Each must get its own await_suspend.
//
// RUN: %fermata_cxx -O2 -flto -fwhole-program-vtables -fuse-ld=lld %s -o %t
// RUN: %t

#include <coroutine>
struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
int reads, writes;
namespace {
struct Read : std::suspend_always {
  virtual bool await_suspend(std::coroutine_handle<>) {
    ++reads;
    return false;
  }
};
struct Write : std::suspend_always {
  virtual bool await_suspend(std::coroutine_handle<>) {
    ++writes;
    return false;
  }
};
Read r;
Write w;
Read *volatile reader = &r;
Write *volatile writer = &w;
Task copy() {
  co_await *reader;
  co_await *writer;
}
} // namespace
int main() {
  copy();
  return reads != 1 || writes != 1;
}
