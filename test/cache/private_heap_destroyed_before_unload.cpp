// A static destructor unmaps the heap of a library's operator new. No block
// outlives that heap, whether its thread is idle or another destructor joins
// it. The second library uses the heap from a dependency.
//
// RUN: %cached_cxx -DLIBRARY -fPIC -shared -Wl,-Bsymbolic %s \
// RUN:   %S/Inputs/library.cpp -o %t.so
// RUN: %stock_cxx -O1 %s -o %t && %t %t.so
//
// RUN: %cached_cxx -fPIC -shared %S/Inputs/library.cpp -o %t.dependency.so
// RUN: %stock_cxx -O1 -DLIBRARY -fPIC -shared %s %t.dependency.so -o %t.so
// RUN: %stock_cxx -O1 -DDEEP_BINDING %s -o %t && %t %t.so

#include "../support/test_support.h"
#include <dlfcn.h>
#include <pthread.h>

#ifdef LIBRARY

#include <sys/mman.h>

extern "C" void run_jobs();

static struct Heap {
  static constexpr std::size_t size = std::size_t{1} << 26;
  char *base = static_cast<char *>(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::atomic<std::size_t> used_bytes, live_blocks;
  ~Heap() {
    CHECK(live_blocks == 0, "%zu blocks outlive the heap", live_blocks.load());
    munmap(base, size);
  }
} heap;

void *operator new(std::size_t size) {
  ++heap.live_blocks;
  return heap.base + heap.used_bytes.fetch_add((size + 15) / 16 * 16);
}

void operator delete(void *) noexcept { --heap.live_blocks; }
void operator delete(void *, std::size_t) noexcept { --heap.live_blocks; }

static struct Worker {
  pthread_barrier_t barrier;
  pthread_t thread;
  static void *run_thread(void *barrier) {
    run_jobs();
    pthread_barrier_wait(static_cast<pthread_barrier_t *>(barrier));
    run_jobs();
    return nullptr;
  }
  Worker() {
    pthread_barrier_init(&barrier, nullptr, 2);
    pthread_create(&thread, nullptr, run_thread, &barrier);
  }
  ~Worker() {
    pthread_barrier_wait(&barrier);
    pthread_join(thread, nullptr);
  }
} worker;

#else

#include <barrier>
#include <thread>

int main(int, char **argv) {
#ifdef DEEP_BINDING
  void *library = dlopen(argv[1], RTLD_NOW | RTLD_DEEPBIND);
#else
  void *library = dlopen(argv[1], RTLD_NOW);
#endif
  CHECK(library, "%s", dlerror());
  std::barrier barrier(2);
  std::thread idle_thread([&] {
    reinterpret_cast<void (*)()>(dlsym(library, "run_jobs"))();
    barrier.arrive_and_wait();
    barrier.arrive_and_wait();
  });
  barrier.arrive_and_wait();
  dlclose(library);
  barrier.arrive_and_wait();
  idle_thread.join();
}

#endif
