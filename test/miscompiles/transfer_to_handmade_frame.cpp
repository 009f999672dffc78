// Libraries build frames by hand: a struct that opens with pointers to a resume
// and a destroy function, both ordinary C++ functions, wrapped by from_address.
// The standard does not allow it, but the layout is the one that clang and GCC
// share. A task whose final suspend transfers to such a frame must call its
// resume function once, also when the optimizer learns which function that is.
// (A fastcc call of a function that is not fastcc is deleted as unreachable
// once it is direct. Stock clang has the same fault, but only where it inlines
// the task's first call, which is too large here.)
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t
// RUN: %fermata_cxx -O2 -flto -fuse-ld=lld %s -o %t && %t
// RUN: %fermata_cxx -O2 -flto -fuse-ld=lld %linker_plugin %s -o %t && %t
// RUN: %fermata_cxx -O2 -flto=thin -fuse-ld=lld %s -o %t && %t
// RUN: %fermata_cxx -O2 -flto=thin -fuse-ld=lld %linker_plugin %s -o %t && %t

#include "Inputs/types.h"

static volatile int noise;
struct Task {
  struct promise_type {
    std::coroutine_handle<> next;
    // Enough work in the first call that stock clang does not inline it.
    [[gnu::always_inline]] promise_type() {
#pragma unroll
      for (int i = 0; i < 100; ++i)
        noise = i;
    }
    struct Last : std::suspend_always {
      std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> h) noexcept {
        return h.promise().next;
      }
    };
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  std::coroutine_handle<promise_type> h;
};

static volatile int calls;
struct Callback {
  void (*resume)(void *) = [](void *) { calls = calls + 1; };
  void (*destroy)(void *) = [](void *) {};
};

Task work() { co_return; }
static void (*volatile dispose)(std::coroutine_handle<>) =
    [](std::coroutine_handle<> h) { h.destroy(); };

static void run(bool wanted) {
  if (!wanted)
    return;
  Task task = work();
  Callback done;
  task.h.promise().next = std::coroutine_handle<>::from_address(&done);
  task.h.resume();
  dispose(task.h);
}

int main() {
  void (*volatile start)(bool) = run;
  start(true);
  CHECK(calls == 1, "the hand-made frame was resumed %d times", calls);
}
