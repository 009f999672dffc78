// The global allocator has cancellation points, but the frame's custom one has
// none. A pending cancellation stays pending when the cache allocates a block,
// when it overflows, and when it closes at thread exit.
//
// RUN: %cached_cxx -mllvm -fermata-cache-bytes=500 %s -o %t && %t

#include "Inputs/job.h"
#include <pthread.h>

[[gnu::noinline]] void *operator new(std::size_t size) {
  pthread_testcancel();
  return std::malloc(size);
}

[[gnu::noinline]] void operator delete(void *block) noexcept {
  pthread_testcancel();
  std::free(block);
}

struct MallocFrame {
  static void *operator new(std::size_t size) { return std::malloc(size); }
  static void operator delete(void *block) { std::free(block); }
};

static int finished_count;

static void *run_worker(void *should_test) {
  pthread_cancel(pthread_self());
  burst(job<4, MallocFrame>, 20);
  ++finished_count;
  if (*static_cast<bool *>(should_test))
    pthread_testcancel();
  return nullptr;
}

static void *run_thread(bool should_test) {
  pthread_t worker;
  void *status;
  pthread_create(&worker, nullptr, run_worker, &should_test);
  pthread_join(worker, &status);
  return status;
}

int main() {
  CHECK(run_thread(true) == PTHREAD_CANCELED, "the cancellation was lost");
  CHECK(run_thread(false) == nullptr, "the thread was cancelled at its exit");
  CHECK(finished_count == 2, "finished_count is %d, expected 2",
        finished_count);
}
