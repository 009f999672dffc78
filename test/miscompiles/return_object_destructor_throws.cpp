// The destructor of the converted return object throws in the ramp function.
// The trivial_abi argument must still be destroyed.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O0 -DNOEXCEPT=true %s -o %t && %t
// RUN: %fermata_cxx -O2 -DNOEXCEPT=true %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <exception>
#ifndef NOEXCEPT
#define NOEXCEPT false
#endif
int live_count;
std::coroutine_handle<> current;
struct [[clang::trivial_abi]] Argument {
  int value = 0;
  Argument() { ++live_count; }
  Argument(const Argument &) { ++live_count; }
  ~Argument() { --live_count; }
};
struct Proxy {
  ~Proxy() noexcept(false) { throw 7; }
};
struct Task {
  Task(const Proxy &) {}
  struct promise_type {
    ~promise_type() { current = nullptr; }
    Proxy get_return_object() {
      current = std::coroutine_handle<promise_type>::from_promise(*this);
      return {};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
Task run_empty_body(Argument) noexcept(NOEXCEPT) { co_return; }
Task (*volatile coroutine_pointer)(Argument) = run_empty_body;
int main() {
  std::set_terminate([] {
    std::puts("std::terminate");
    std::exit(!NOEXCEPT);
  });
  int caught = 0;
  try {
    coroutine_pointer({});
  } catch (int value) {
    caught = value;
  }
  try {
    if (current)
      current.destroy();
  } catch (int) {
  }
  std::printf("caught=%d live_count=%d\n", caught, live_count);
  return NOEXCEPT || caught != 7 || live_count != 0;
}
