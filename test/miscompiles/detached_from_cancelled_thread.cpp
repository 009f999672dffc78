// A detached coroutine does not belong to the thread that started it. That
// thread sits in an endless loop until it is cancelled; no destructor is
// skipped, and the coroutine goes on in main.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "Inputs/types.h"

struct Detached {
  struct promise_type {
    Detached get_return_object() noexcept { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
};

static std::atomic<void *> waiting;
struct Shutdown : std::suspend_always {
  void await_suspend(std::coroutine_handle<> h) noexcept {
    waiting = h.address();
  }
};

static volatile long secret = 42, seen;
static Detached at_shutdown(long value) {
  co_await Shutdown{};
  seen = value;
}

static void *reader(void *input) {
  at_shutdown(secret);
  for (;;)
    std::getc(static_cast<std::FILE *>(input));
}

// The C library gives this thread the stack of the last one.
static void *scribble(void *) {
  volatile char bytes[4096];
  for (auto &b : bytes)
    b = 0x5a;
  return nullptr;
}

int main() {
  int ends[2];
  if (pipe(ends))
    return 2;
  pthread_t t;
  pthread_create(&t, nullptr, reader, fdopen(ends[0], "r"));
  while (!waiting)
    usleep(1000);
  pthread_cancel(t);
  pthread_join(t, nullptr);
  pthread_create(&t, nullptr, scribble, nullptr);
  pthread_join(t, nullptr);
  std::coroutine_handle<>::from_address(waiting).resume();
  if (seen != 42)
    std::printf("FAIL: saw %ld\n", seen);
  std::fflush(stdout);
  std::_Exit(seen != 42);
}
