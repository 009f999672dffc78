// Tasks with a hot path, a cold path and an exception.

#include "../../support/test_support.h"

struct Task : MovableTask<Task, CountedFrame, OnException::rethrow> {
  using MovableTask::MovableTask;
};

static Task term(long n) {
  if (n % 100 == 99)
    co_return -n;
  co_return n;
}

Task series(long count) {
  long total = 0;
  for (long n = 0; n < count; ++n) {
    try {
      if (n == 500)
        throw 1;
      total += co_await term(n);
    } catch (int) {
      ++total;
    }
  }
  co_return total;
}

int main(int argc, char **) {
  {
    Task task = series(argc * 1000L);
    task.h.resume();
    CHECK(task.await_resume() == 488021, "total %ld", task.await_resume());
  }
  CHECK(allocations == releases, "%d frames left", allocations - releases);
}
