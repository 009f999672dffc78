// Leaves many tasks waiting in stop(), and destroys many more while they wait.
// Half of them are made by another thread, which has a heap of its own.
//
// usage: crowd [ROUNDS]

#include "../../support/parked_task.h"
#include <cstdio>
#include <thread>
#include <vector>

extern "C" [[gnu::noinline]] void stop() { asm volatile("" ::: "memory"); }

static Task receive(long socket) {
  co_await Park{}; // Line 14.
  co_return socket;
}

[[gnu::noinline]] static Task session(long id) {
  long first = co_await receive(id);         // Line 19.
  co_return first + co_await receive(first); // Line 20.
}

template <class Loader> [[gnu::noinline]] static Task refresh(Loader load) {
  co_await Park{}; // Line 24.
  co_return load();
}

[[gnu::noinline]] static Task busy() {
  co_await Park{};
  stop();
  co_await Park{};
  co_return 0;
}

static Task start(Task task, int steps) {
  task.h.resume();
  while (--steps)
    parked.resume();
  return task;
}

// Of each seven, two are at line 19, one at line 20 and one is done. Three are
// destroyed, so that free blocks lie alone, side by side, and at the heap's
// end.
static void fill(std::vector<Task> &kept, long rounds) {
  std::vector<Task> doomed;
  for (long id = 0; id != rounds; ++id) {
    for (int steps : {1, 1, 2, 3})
      kept.push_back(start(session(id), steps));
    for (int steps : {1, 2, 2})
      doomed.push_back(start(session(id), steps));
  }
}

int main(int argc, char **argv) {
  const long rounds = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 50;
  std::vector<Task> kept;
  kept.push_back(
      start(refresh([&kept, rounds] { return rounds + kept.size(); }), 1));
  std::thread([&] { fill(kept, rounds); }).join();
  fill(kept, rounds);
  // This may reuse the bytes of frames, and leaves them as they are.
  void *volatile unused = std::malloc(1000);
  start(busy(), 2);
  std::free(unused);
}
