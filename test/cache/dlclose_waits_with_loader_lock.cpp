// dlclose() holds the loader's lock, so it must not wait for an exiting thread
// whose operator delete needs that lock, as that of a heap profiler does.
//
// RUN: %cached_cxx -fPIC -shared %S/Inputs/library.cpp -o %t.so
// RUN: %stock_cxx -O1 -rdynamic %s -o %t && %t %t.so
// RUN: %cached_cxx -rdynamic %s -o %t && %t %t.so

#include "Inputs/job.h"
#include "Inputs/library.h"
#include <semaphore>
#include <thread>
#include <unistd.h>

static std::counting_semaphore<> may_unload(0), is_unloaded(0);
static thread_local bool is_exiting;
static std::atomic<long> live_blocks;

[[gnu::noinline]] void *operator new(std::size_t size) {
  ++live_blocks;
  return std::malloc(size);
}

[[gnu::noinline]] void operator delete(void *block) noexcept {
  if (std::exchange(is_exiting, false)) {
    may_unload.release();
    is_unloaded.acquire();
  }
  --live_blocks;
  std::free(block);
}

static void *run_worker(void *library) {
  static_cast<Library *>(library)->run_jobs();
  is_exiting = true;
  return nullptr;
}

int main(int, char **argv) {
  alarm(60); // Ends a deadlock.
  Library library(argv[1]);
  std::thread supervisor([&] {
    burst(job<4>, 1);
    pthread_t worker;
    pthread_create(&worker, nullptr, run_worker, &library);
    pthread_join(worker, nullptr);
    may_unload.release(); // The worker need not delete a block.
  });
  may_unload.acquire();
  library.unload();
  is_unloaded.release();
  supervisor.join();
  CHECK(live_blocks == 0, "%ld blocks leak", live_blocks.load());
}
