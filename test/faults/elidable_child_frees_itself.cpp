// Extension: [[clang::coro_await_elidable]]. A child whose final_suspend does
// not suspend releases its own frame; if that frame was placed inside the
// parent's, operator delete must not be called for it.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "../support/test_support.h"

static void *blocks[8];
static int block_count;
static std::coroutine_handle<> parked, ready;

struct [[clang::coro_await_elidable]] Future {
  struct promise_type {
    std::coroutine_handle<> waiter;
    [[gnu::noinline]] static void *operator new(std::size_t size) {
      return blocks[block_count++] = std::malloc(size);
    }
    [[gnu::noinline]] static void operator delete(void *p) {
      for (int i = 0; i < block_count; ++i)
        if (blocks[i] == p) {
          blocks[i] = blocks[--block_count];
          return std::free(p);
        }
      CHECK(false,
            "operator delete got a pointer that operator new never returned");
    }
    Future get_return_object() noexcept { return {this}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {
      ready = waiter;
    } // main resumes it once this frame is gone
    void unhandled_exception() noexcept { std::abort(); }
  };
  promise_type *promise;
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<> h) noexcept {
    promise->waiter = h;
  }
  void await_resume() noexcept {}
};
struct Park {
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<> h) noexcept { parked = h; }
  void await_resume() noexcept {}
};
static int trace;

Future child() {
  co_await Park{};
  trace = trace * 10 + 1;
}
[[gnu::noinline]] Future parent() {
  co_await child();
  trace = trace * 10 + 2;
}

int main() {
  parent();
  parked.resume();
  ready.resume();
  CHECK(trace == 12 && block_count == 0,
        "trace %d (expected 12), %d frames left", trace, block_count);
}
