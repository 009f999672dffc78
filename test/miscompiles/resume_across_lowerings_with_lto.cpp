// A file built by stock clang resumes, transfers to and destroys coroutines of
// a file built with Fermata, and the other way round. Link-time optimization
// makes those calls direct, and LLVM deletes a direct call whose calling
// convention differs from the callee's. So the two lowerings must agree on it.
//
// DEFINE: %{lto} =
// DEFINE: %{link} = %stock_cxx -O2 %{lto} -fuse-ld=lld -o %t
// DEFINE: %{fermata_callee} = \
// DEFINE:   %fermata_cxx -O2 %{lto} -DCALLEE -c %s -o %t.callee.o && \
// DEFINE:   %stock_cxx -O2 %{lto} -c %s -o %t.caller.o
// DEFINE: %{fermata_caller} = \
// DEFINE:   %stock_cxx -O2 %{lto} -DCALLEE -c %s -o %t.callee.o && \
// DEFINE:   %fermata_cxx -O2 %{lto} -c %s -o %t.caller.o
// DEFINE: %{run} = %{link} %t.caller.o %t.callee.o && %t && \
// DEFINE:   %{link} %linker_plugin %t.caller.o %t.callee.o && %t
//
// REDEFINE: %{lto} = -flto
// RUN: %{fermata_callee} && %{run}
// RUN: %{fermata_caller} && %{run}
//
// REDEFINE: %{lto} = -flto=thin
// RUN: %{fermata_callee} && %{run}
// RUN: %{fermata_caller} && %{run}

#include "Inputs/types.h"

struct Task : PinnedTask<Task> {
  using PinnedTask::PinnedTask;
};

extern int cleanups;
RawGen count_from(long first);
Task twice(long value);
void resume_there(std::coroutine_handle<> h);

#ifdef CALLEE
int cleanups;
struct Cleanup {
  ~Cleanup() { ++cleanups; }
};

RawGen count_from(long first) {
  const Cleanup cleanup;
  for (long i = first;; ++i)
    co_yield i;
}
Task twice(long value) { co_return 2 * value; }
void resume_there(std::coroutine_handle<> h) { h.resume(); }
#else
static volatile long input = 20;

// Here the callee's ramp is inlined, which reveals its resume function.
[[gnu::noinline]] static void resume_and_destroy() {
  const auto h = count_from(input).h;
  h.resume();
  CHECK(h.promise().value == 20, "first got %ld", h.promise().value);
  h.resume();
  CHECK(h.promise().value == 21, "then got %ld", h.promise().value);
  h.destroy();
  CHECK(cleanups == 1, "%d cleanups ran", cleanups);
}

static Task outer(long value) { co_return co_await twice(value) + 2; }

// Here the other file's call of resume() is inlined next to this file's ramp.
[[gnu::noinline]] static void transfer_both_ways() {
  const Task task = outer(input);
  resume_there(task.h);
  CHECK(task.h.done() && task.h.promise().value == 42, "the task gave %ld",
        task.h.promise().value);
}

int main() {
  resume_and_destroy();
  transfer_both_ways();
}
#endif
