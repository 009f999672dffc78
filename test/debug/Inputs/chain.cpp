// Three tasks, each awaiting the next, and the last parked in a queue.

#include "../../support/test_support.h"

struct Task : MovableTask<Task> {
  using MovableTask::MovableTask;
};

std::coroutine_handle<> parked;
struct Park : std::suspend_always {
  void await_suspend(std::coroutine_handle<> self) noexcept { parked = self; }
};

static volatile long zero;
extern "C" [[gnu::noinline]] void stop_here() { zero = 0; }

Task receive(long socket) {
  long attempt = zero + 31;
  co_await Park{}; // Line 19.
  stop_here();
  co_return socket + attempt;
}

Task parse(long socket) {
  long header = co_await receive(socket + 1);
  long body = co_await receive(socket + 2); // Line 26.
  stop_here();
  co_return header *body;
}

[[gnu::noinline]] Task session(long id) {
  long greeting = zero + 11;
  long message = co_await parse(id * 10); // Line 33.
  co_return greeting + message + id;
}

Task::Handle root;

int main() {
  Task task = session(zero + 5);
  root = task.h;
  root.resume();
  parked.resume();
  stop_here();
  parked.resume();
  return task.h.promise().value == 82 * 83 + 16 ? 0 : 1;
}
