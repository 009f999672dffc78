// A loop tries again while await_suspend throws, so the suspend lies outside
// it. LLVM sinks the loop's accesses to locals to its exit, where the frame has
// already been resumed and freed.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 -g %s -o %t && %t
// RUN: %fermata_cxx -Os %s -o %t && %t
// Clang 20 has no -fprofile-continuous.
// RUN: %if !llvm-20 %{ %fermata_cxx -O2 -fprofile-generate=%t.d -fprofile-continuous %s -o %t && %t %}
// RUN: %fermata_cxx -O2 -fprofile-generate=%t.d -mllvm -sampled-instrumentation \
// RUN:   %s -o %t && %t

#include "../support/detached.h"
#include <cstring>
#include <initializer_list>

using Job = Detached<GuardedFrame>;

static volatile int failures, one = 1, accepts;
static volatile long sink;
static int result;

[[gnu::noinline]] static void note(long value) noexcept { sink = value; }

static void failOrResume(std::coroutine_handle<> h) {
  if (failures > 0) {
    failures = failures - 1;
    throw 1;
  }
  if (accepts)
    h.resume();
}

struct Send : std::suspend_always {
  void await_suspend(std::coroutine_handle<> h) { failOrResume(h); }
};
struct MaybeSend : std::suspend_always {
  bool await_suspend(std::coroutine_handle<> h) {
    failOrResume(h);
    return accepts;
  }
};
struct SendAndTransfer : std::suspend_always {
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> h) {
    failOrResume(h);
    return accepts ? std::noop_coroutine() : h;
  }
};

#define RETRY(before, after)                                                   \
  for (;;) {                                                                   \
    before;                                                                    \
    try {                                                                      \
      co_await Awaiter{};                                                      \
      after;                                                                   \
      break;                                                                   \
    } catch (...) {                                                            \
    }                                                                          \
  }

template <class Awaiter> [[gnu::noinline]] Job stores(int k, int j) {
  int tries[4] = {};
  RETRY(++tries[k], (void)0)
  result = tries[j];
}

template <class Awaiter> [[gnu::noinline]] Job storesToHeap(int k, int j) {
  int *tries = new int[4]();
  RETRY(++tries[k], (void)0)
  result = tries[j];
  delete[] tries;
}

template <class Awaiter> [[gnu::noinline]] Job loads(int k, int j) {
  int delays[4] = {9, 9, 9, 9};
  delays[k + j] = 2;
  int next = 0, delay;
  RETRY(delay = delays[next++], result = delay + 1)
}

template <class Awaiter> [[gnu::noinline]] Job calls(int k, int j) {
  char text[8] = "abcdefg";
  text[k + j + 3] = 0;
  int next = 0, length;
  RETRY(length = int(std::strlen(text + next++)), result = length)
}

template <class Awaiter> [[gnu::noinline]] Job fills(int k, int j) {
  long pending[8] = {};
  pending[k] = 9;
  RETRY((sink = pending[0] + pending[1] + pending[2] + pending[3],
         pending[0] = pending[1] = pending[2] = pending[3] = 0),
        (void)0)
  result = int(pending[j]) + 3;
}

// The loop that may be skipped makes the address of tries[k] a phi.
template <class Awaiter> [[gnu::noinline]] Job storesThroughPhi(int k, int j) {
  long tries[4] = {};
  unsigned long rounds = j & 7, at = k & 3;
  long sum = k;
  for (unsigned long i = 0; i < rounds; ++i)
    sum += long(i);
  note(tries[at] + sum);
  for (unsigned long i = 0; i < rounds; ++i)
    note(long(i) * tries[at]);
  RETRY(++tries[at], (void)0)
  result = int(tries[1]);
}

template <class Awaiter> static void check(bool suspends) {
  for (auto *coroutine :
       {stores<Awaiter>, storesToHeap<Awaiter>, loads<Awaiter>, calls<Awaiter>,
        fills<Awaiter>, storesThroughPhi<Awaiter>}) {
    accepts = suspends;
    failures = 2;
    result = 0;
    coroutine(one, one);
    CHECK(result == 3 && frames_alive == 0, "%d", result);
  }
}

int main() {
  check<Send>(true);
  check<MaybeSend>(true);
  check<MaybeSend>(false);
  check<SendAndTransfer>(true);
  check<SendAndTransfer>(false);
}
