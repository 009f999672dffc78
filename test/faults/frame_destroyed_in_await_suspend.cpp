// await_suspend may destroy the coroutine. Neither its own locals and result
// nor anything the lowering adds may then touch the frame, for all three return
// types.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O1 -fsanitize=address,undefined %s -o %t && %t

#include "../support/test_support.h"

using Steps = BasicSteps<GuardedFrame>;

static long total;
static void add_up(const long *p) { total += p[0] + p[3]; }
static void (*volatile report)(const long *) = add_up;

template <class Result> struct Cancel {
  long code;
  bool await_ready() noexcept { return code < 0; }
  Result await_suspend(std::coroutine_handle<> h) noexcept {
    long note[4] = {code, 0, 0, 1}; // belongs to this call, not to the frame
    report(note);
    h.destroy();
    report(note);
    if constexpr (requires { Result::from_address(nullptr); })
      return std::noop_coroutine();
    else
      return Result(true);
  }
  int await_resume() noexcept { return 1; }
};

template <class Result> [[gnu::noinline]] Steps work(long n) {
  for (long i = -3;; ++i)
    total += n ? co_await Cancel<Result>{i * n} : 0;
}

int main() {
  volatile long n = 1;
  work<void>(n).h.resume();
  work<bool>(n).h.resume();
  work<std::coroutine_handle<>>(n).h.resume();
  CHECK(total == 15 && frames_alive == 0,
        "total %ld (expected 15), %d frames left", total, frames_alive.load());
}
