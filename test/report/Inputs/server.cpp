// One of each thing that a report shows. The macros make another build of it.

#include "../../support/test_support.h"

#ifndef REPLY_BYTES
#define REPLY_BYTES 1000
#endif

struct Task : MovableTask<Task> {
  using MovableTask::MovableTask;
};
void escape(void *object) noexcept;

Task read_request(long socket) { co_return socket; }

#ifdef SWAPPED
[[gnu::noinline]]
#endif
Task parse(long text) {
  co_return text + 1;
}

#ifndef SWAPPED
[[gnu::noinline]]
#endif
Task log_line(long text) {
  co_return text - 1;
}

Task serve(long socket) {
  long request = co_await read_request(socket); // Line 31.
  {
    char header[200];
    escape(header);
    request += co_await parse(request); // Line 35.
  }
  char reply[REPLY_BYTES];
  escape(reply);
  co_return co_await log_line(request); // Line 39.
}

long run_once() {
  Task task = read_request(1); // Line 43.
  task.h.resume();
  return task.await_resume();
}

#ifdef SWAPPED
Task added() { co_return 0; }
#else
Task removed() { co_return 0; }
#endif
