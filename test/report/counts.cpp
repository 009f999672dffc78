// Each call of the source is listed once, and a profile ranks them.
//
// RUN: %fermata_cxx -O2 -DCALLEE -mllvm -fermata-report -c %s -o %t.callee.o
// RUN: %fermata_cxx -O2 -fprofile-generate %s %t.callee.o -o %t.trainer
// RUN: env LLVM_PROFILE_FILE=%t.raw %t.trainer
// RUN: llvm-profdata merge %t.raw -o %t.profile
//
// DEFINE: %{build} = %fermata_cxx -O2 -mllvm -fermata-report \
// DEFINE:   -mllvm -fermata-budget-conditional=1024 %s %t.callee.o -o %t
// RUN: %{build} && %fermata report %t | FileCheck %s --check-prefix=CALLS
// RUN: %{build} -g && %fermata report %t | FileCheck %s --check-prefix=CALLS
// RUN: %fermata report %t --allocating | grep 'Compile with -fprofile-use'
// RUN: %{build} -g -fprofile-use=%t.profile
// RUN: %fermata report %t --allocating | FileCheck %s --check-prefix=RANKS
// RUN: %fermata report %t | FileCheck %s --check-prefixes=CALLS,RANKS
// RUN: %fermata report %t --require-elided 'Source::next' --require-elided near \
// RUN:   2>&1 | FileCheck %s --check-prefix=POINTER

#include "../support/parked_task.h"

Task far(long key);

#ifdef CALLEE
Task far(long key) { co_return key; }
#else
static Task near(long key) { co_return key; }
[[gnu::noinline]] static Task apart(long key) { co_return key; }

// CALLS-LABEL:   Calls in expand<
// CALLS-COUNT-4: elided near(long)
// CALLS-NOT:     near(long)
// CALLS-COUNT-4: heap far(long)
// CALLS-NOT:     far(long)
template <class... Keys> static Task expand(Keys... keys) {
  long sum = ((co_await near(keys)) + ...);
  co_return sum + ((co_await far(keys)) + ...);
}

// CALLS-LABEL: Calls in main
// CALLS:       heap far(long)
// CALLS-NOT:   heap far(long)

// CALLS:      Calls through a pointer are never elided
// CALLS-NEXT: heap Source::next()
// POINTER:    warning: {{.*}}'Source::next()' can be called through a pointer
struct Source {
  virtual Task next() {
    co_await Park{};
    co_return 0;
  }
};
Source source;

// RANKS:      Runs Call
// RANKS-NEXT: 300 far(long) in main at {{.*}}counts.cpp:{{[0-9]+}}
// RANKS:      100 apart(long) in main at {{.*}}counts.cpp:{{[0-9]+}}
// RANKS:      10 far(long) in expand<
[[gnu::always_inline]] static inline void run(Task task) { task.h.resume(); }

int main(int argc, char **) {
  {
    const Task never_run = source.Source::next();
  }
  for (int round = 0; round != 100 * argc; ++round) {
    if (round % 10 == 0)
      run(expand(1, 2, 3, 4));

    run(apart(round));

    // The copies of this call are one.
#pragma unroll
    for (int key = 0; key != 3; ++key)
      run(far(key));
  }
}
#endif
