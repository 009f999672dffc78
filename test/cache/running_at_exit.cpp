// exit() leaves the cache of a running thread alone, also in a library whose
// first frame comes before main().
//
// RUN: %cached_cxx -DLIBRARY -fPIC -shared %s -o %t.so
// RUN: %stock_cxx -O1 %s %t.so -o %t && %t
// RUN: %cached_cxx -DLIBRARY -c %s -o %t.o && %stock_cxx -O1 %s %t.o -o %t && %t

void wait_for_jobs();

#ifdef LIBRARY

#include "Inputs/job.h"
#include <thread>

static std::atomic<long> burst_count;

void wait_for_jobs() {
  for (long initial_count = burst_count; burst_count < initial_count + 2;)
    std::this_thread::yield();
}

[[gnu::constructor]] static void start_thread() {
  std::thread([] {
    for (;; ++burst_count)
      burst(job<4>, 10);
  }).detach();
  wait_for_jobs();
}

#else

#include "../support/test_support.h"

static thread_local bool is_exiting;

void *operator new(std::size_t size) { return std::malloc(size); }

void operator delete(void *block) noexcept {
  CHECK(!is_exiting, "exit() deleted a block of another thread");
  std::free(block);
}

int main() {
  wait_for_jobs();
  is_exiting = true;
}

#endif
