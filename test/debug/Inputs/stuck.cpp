// A handler that waits in write_order, whose destroy function is equal to that
// of read_user. The parameter of the handler has given its bytes away by then.
#include "../../support/parked_task.h"

[[gnu::noinline]] Task read_user(long key) {
  co_await Park{};
  co_return key + 1;
}
[[gnu::noinline]] Task write_order(long key) {
  co_await Park{};
  co_return key * 7;
}
Task handler(long id) {
  if (id < 0)
    co_return co_await read_user(id);
  co_return co_await write_order(id);
}
[[gnu::noinline]] void stop() { asm volatile(""); }

int main(int argc, char **) {
  Task task = handler(argc + 18);
  task.h.resume();
  stop();
  parked.resume();
  return task.await_resume() != 133;
}
