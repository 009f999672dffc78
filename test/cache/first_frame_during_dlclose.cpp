// A thread's first frame does not need the loader's lock. Here a static
// destructor under dlclose() joins the thread that makes that frame.
//
// RUN: %stock_cxx -O1 -DPLUGIN -fPIC -shared %s -o %t.so
// RUN: %cached_cxx -fPIC -rdynamic %s -o %t && %t %t.so
// RUN: %cached_cxx -fPIC -shared %s -o %t.main.so
// RUN: %stock_cxx %t.main.so -o %t && %t %t.so

extern "C" void flush_log();

#ifdef PLUGIN

#include <semaphore>
#include <thread>

static struct Worker {
  std::binary_semaphore stop_requested{0};
  std::thread thread{[this] {
    stop_requested.acquire();
    flush_log();
  }};
  ~Worker() {
    stop_requested.release();
    thread.join();
  }
} worker;

#else

#include "Inputs/job.h"
#include <dlfcn.h>
#include <unistd.h>

static int flush_count;

void flush_log() {
  burst(job<4>, 3);
  ++flush_count;
}

int main(int, char **argv) {
  alarm(60); // Ends a deadlock.
  void *plugin = dlopen(argv[1], RTLD_NOW);
  CHECK(plugin && dlclose(plugin) == 0, "%s", dlerror());
  CHECK(flush_count == 1, "flush_count is %d, expected 1", flush_count);
}

#endif
