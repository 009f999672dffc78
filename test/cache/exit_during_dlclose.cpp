// Threads that have used a library's coroutines end while dlclose() unloads it.
//
// RUN: %cached_cxx -fPIC -shared %S/Inputs/library.cpp -o %t.so
// RUN: %stock_cxx -O1 -rdynamic %s -o %t && %t %t.so 300
// RUN: %cached_cxx -rdynamic %s %S/Inputs/library.cpp -o %t && %t %t.so 300

#include "Inputs/heap.h"
#include "Inputs/library.h"
#include <latch>
#include <thread>

int main(int, char **argv) {
  constexpr int thread_count = 4;
  for (long count = std::strtol(argv[2], nullptr, 10); count != 0; --count) {
    Library library(argv[1]);
    std::latch jobs_done(thread_count + 1);
    std::thread threads[thread_count];
    for (std::thread &thread : threads)
      thread = std::thread([&] {
        library.run_jobs();
        jobs_done.arrive_and_wait();
      });
    jobs_done.arrive_and_wait();
    library.unload();
    for (std::thread &thread : threads)
      thread.join();
    CHECK(live_blocks == 0, "%ld blocks leak", live_blocks.load());
  }
}
