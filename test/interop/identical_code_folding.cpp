// With --icf=all, different coroutines can share a resume or destroy function,
// so the address of one identifies neither the coroutine nor its frame.
//
// DEFINE: %{icf} = -ffunction-sections -fuse-ld=lld -Wl,--icf=all
// RUN: %fermata_cxx -O0 %{icf} %s -o %t && %t
// RUN: %fermata_cxx -O2 %{icf} -Wl,--print-icf-sections %s -o %t | FileCheck %s
// RUN: %t
// RUN: %same_as_stock %t.dir task_fanout -- -O2 %{icf}
//
// CHECK: removing identical section {{.*}}twin

#include "../support/test_support.h"

#include <initializer_list>

struct Task : MovableTask<Task, CountedFrame> {
  using MovableTask::MovableTask;
};

static std::coroutine_handle<> parked[2];
struct Park : std::suspend_always {
  long slot;
  void await_suspend(std::coroutine_handle<> h) const noexcept {
    parked[slot] = h;
  }
};

template <int> static Task twin_child(long slot, long n) {
  co_await Park{{}, slot};
  co_return n + 1;
}
template <int id> static Task twin_parent(long slot, long n) {
  long first = co_await twin_child<id>(slot, n);
  co_return first *co_await twin_child<id>(slot, first);
}
static Task (*volatile start[])(long, long) = {twin_parent<0>, twin_parent<1>};

int main() {
  {
    Task a = start[0](0, 2), b = start[1](1, 10);
    a.h.resume();
    b.h.resume();
    for (int slot : {1, 0, 0, 1})
      parked[slot].resume();
    CHECK(a.h.done() && b.h.done(), "a twin is unfinished");
    CHECK(a.await_resume() == 12 && b.await_resume() == 132,
          "results %ld and %ld, expected 12 and 132", a.await_resume(),
          b.await_resume());
  }
  CHECK(allocations == releases, "%d frames left", allocations - releases);
}
