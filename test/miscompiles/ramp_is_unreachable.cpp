// A coroutine that is never called has undefined behaviour in its ramp. LLVM
// empties the ramp, but must not delete the entries that callers may still use.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>

struct Executor {
  virtual void post(std::coroutine_handle<>) noexcept = 0;
};
struct On : std::suspend_always {
  Executor *executor;
  void await_suspend(std::coroutine_handle<> h) noexcept { executor->post(h); }
};
struct Fire {
  struct promise_type {
    static void *operator new(std::size_t) {
      alignas(16) static char arena[4096];
      static std::size_t used;
      return arena + (used += 64) - 64;
    }
    static void operator delete(void *) noexcept {}
    Fire get_return_object() noexcept { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept {}
  };
};

static Executor *background() { return nullptr; }
bool hasBackground;

Fire logLater(int x) {
  co_await On{{}, background()};
  std::printf("%d\n", x);
}

int main(int argc, char **) {
  if (hasBackground)
    logLater(argc);
}
