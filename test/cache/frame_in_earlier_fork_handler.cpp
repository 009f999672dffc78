// A fork handler that was registered before dlopen() runs coroutines and starts
// a thread that does too, while a thread of the parent is opening its cache.
// The child does not deadlock, and its thread frees its blocks.
//
// RUN: %cached_cxx %permanent_library -Wl,--wrap=pthread_setspecific \
// RUN:   %S/Inputs/library.cpp -o %t.so
// RUN: %stock_cxx -O1 -rdynamic %s -o %t && %t %t.so

#include "Inputs/heap.h"
#include "Inputs/library.h"
#include <semaphore>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

static void (*run_jobs)();
static std::binary_semaphore is_paused(0), may_continue(0);
static thread_local bool should_pause;

static void pause_thread() {
  is_paused.release();
  may_continue.acquire();
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker defines this name.
extern "C" int __wrap_pthread_setspecific(pthread_key_t key, void *value) {
  if (std::exchange(should_pause, false))
    pause_thread();
  return pthread_setspecific(key, value);
}

static pthread_t child_thread;

static void *run_child_thread(void *) {
  run_jobs();
  pause_thread();
  return nullptr;
}

static void initialize_child() {
  alarm(60); // Ends a deadlock.
  run_jobs();
  live_blocks = 0;
  pthread_create(&child_thread, nullptr, run_child_thread, nullptr);
  is_paused.acquire();
}

int main(int, char **argv) {
  pthread_atfork(nullptr, nullptr, initialize_child);
  Library library(argv[1]);
  run_jobs = library.run_jobs;
  std::thread parent_thread([] {
    should_pause = true;
    run_jobs();
  });
  is_paused.acquire();
  if (fork() == 0) {
    may_continue.release();
    pthread_join(child_thread, nullptr);
    CHECK(live_blocks == 0, "%ld blocks leak", live_blocks.load());
    _exit(0);
  }
  may_continue.release();
  parent_thread.join();
  int status = 1;
  wait(&status);
  CHECK(status == 0, "the child has status %d, expected 0", status);
}
