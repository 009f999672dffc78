// When unhandled_exception() throws, the coroutine counts as suspended at its
// final suspend ([dcl.fct.def.coroutine]), also during its first call. The
// destructor of the return object then finds done() true.
//
// Clang 20 and 21 free the frame before they destroy the return object.
// UNSUPPORTED: llvm-20, llvm-21
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O1 -fno-ident -fsanitize=undefined %s -o %t && %t

#include <coroutine>
#include <cstdio>

static int abandoned_count;
static volatile bool should_throw = true;

struct Task {
  struct Proxy {
    std::coroutine_handle<> handle;
    operator Task() {
      Task task{handle};
      handle = nullptr;
      return task;
    }
    ~Proxy() {
      if (handle && !handle.done())
        ++abandoned_count;
    }
  };
  struct promise_type {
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

[[gnu::noinline]] static Task validate_input() {
  if (should_throw)
    throw 1;
  co_await std::suspend_always{};
}

int main() {
  try {
    validate_input().handle.destroy();
  } catch (int) {
  }
  if (abandoned_count != 0) {
    std::printf("FAIL: done() was false after unhandled_exception() threw\n");
    return 1;
  }
}
