// A program without the cache or the C++ library loads a library with both. The
// library caches, and memory does not grow with the number of threads that have
// ended.
//
// RUN: %cached_cxx %permanent_library %S/Inputs/library.cpp -o %t.so
// RUN: %stock_cxx -O1 -fno-exceptions -nostdlib++ %s -o %t
// RUN: env GLIBC_TUNABLES=glibc.malloc.tcache_count=0 %t %t.so

#include "Inputs/library.h"
#include <malloc.h>
#include <pthread.h>

static void *run_worker(void *library) {
  static_cast<Library *>(library)->run_jobs();
  return nullptr;
}

static long get_used_bytes() { return static_cast<long>(mallinfo2().uordblks); }

static long measure_growth(Library &library, int thread_count) {
  long initial_bytes = get_used_bytes();
  for (int index = 0; index != thread_count; ++index) {
    pthread_t worker;
    pthread_create(&worker, nullptr, run_worker, &library);
    pthread_join(worker, nullptr);
  }
  return get_used_bytes() - initial_bytes;
}

int main(int, char **argv) {
  Library library(argv[1]);
  measure_growth(library, 10);
  long growth = measure_growth(library, 200);
  CHECK(growth < 2048, "200 threads leaked %ld bytes", growth);

  long initial_bytes = get_used_bytes();
  library.run_jobs();
  long cache_bytes = get_used_bytes() - initial_bytes;
  CHECK(cache_bytes > 2048, "the library does not cache");
}
