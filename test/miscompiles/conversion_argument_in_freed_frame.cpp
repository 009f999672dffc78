// The coroutine runs to its end, and frees its frame, inside await_suspend of
// its first suspend (as it may on another thread). The first call then converts
// get_return_object()'s value, through a constructor that takes it by value and
// may throw. Nothing of that may touch the frame.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "Inputs/types.h"

static void nothing(const void *) {}
static void (*volatile look)(const void *) = nothing;

alignas(16) static unsigned char block[512];
static bool freed, failed;

struct Draft {
  long ticket;
  Draft(long t) : ticket(t) {}
  Draft(Draft &&other) noexcept : ticket(other.ticket) {}
};

struct Job {
  struct promise_type {
    [[gnu::noinline]] static void *operator new(std::size_t) { return block; }
    [[gnu::noinline]] static void operator delete(void *) {
      freed = true;
      for (unsigned char &c : block)
        c = 0xee;
    }
    Draft get_return_object() { return {7}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { failed = true; }
  };
  long ticket;
  Job(Draft d) : ticket(d.ticket) { look(&d); }
};

static void run(std::coroutine_handle<> h) { h.resume(); }
static void (*volatile post)(std::coroutine_handle<>) = run;
struct Hop : std::suspend_always {
  void await_suspend(std::coroutine_handle<> h) { post(h); }
};

[[gnu::noinline]] static Job work() {
  co_await Hop{};
  look(nullptr);
}

int main() {
  Job job = work();
  CHECK(freed && job.ticket == 7, "ticket %ld", job.ticket);
  for (unsigned i = 0; i < sizeof block; ++i)
    CHECK(block[i] == 0xee,
          "byte %u of the frame was written after it was freed", i);
}
