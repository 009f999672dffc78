// Each thread makes its first frame in the destructor of a pthread key, in each
// iteration of those destructors. Memory does not grow with the number of
// threads, in a library or in the executable.
//
// RUN: %cached_cxx %permanent_library %S/Inputs/library.cpp -o %t.so
// RUN: %cached_cxx -rdynamic %s -o %t && %t %t.so

#include "Inputs/heap.h"
#include "Inputs/job.h"
#include "Inputs/library.h"
#include <climits>
#include <malloc.h>
#include <thread>

static pthread_key_t key;
static void (*run_jobs)();
static int first_frame_iteration;

static void destroy_value(void *value) {
  thread_local int iteration;
  if (++iteration == first_frame_iteration)
    run_jobs();
  else
    pthread_setspecific(key, value);
}

static void run_threads(int thread_count) {
  for (int index = 0; index != thread_count; ++index)
    std::thread([] { pthread_setspecific(key, &key); }).join();
}

static void check_each_iteration(void (*function)()) {
  // The cache's key is created first, so that in each iteration its destructor
  // precedes destroy_value.
  std::thread(run_jobs = function).join();
  pthread_key_create(&key, destroy_value);
  for (first_frame_iteration = 1;
       first_frame_iteration <= PTHREAD_DESTRUCTOR_ITERATIONS;
       ++first_frame_iteration) {
    CHECK(live_blocks == 0, "%ld blocks remain before iteration %d",
          live_blocks.load(), first_frame_iteration);
    run_threads(10);
    long initial_bytes = mallinfo2().uordblks;
    run_threads(200);
    long leaked_bytes = mallinfo2().uordblks - initial_bytes;
    CHECK(leaked_bytes < 4096, "200 threads leaked %ld bytes in iteration %d",
          leaked_bytes, first_frame_iteration);
  }
}

int main(int, char **argv) {
  Library library(argv[1]);
  check_each_iteration(library.run_jobs);
  live_blocks = 0; // The last thread had no successor to free its blocks.
  check_each_iteration([] { burst(job<4>, 10); });
}
