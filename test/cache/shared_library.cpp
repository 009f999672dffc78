// A library that dlclose() may unload caches no frames and leaves nothing
// behind. With `-z nodelete` it caches them.
//
// RUN: %cached_cxx -DLIBRARY -fPIC -shared -Wl,-z,defs %s -o %t.so
// RUN: %cached_cxx -DLIBRARY %permanent_library %s -o %t.permanent.so
// RUN: %stock_cxx -O1 -rdynamic %s -o %t && %t %t.so %t.permanent.so
// RUN: %cached_cxx -rdynamic %s -o %t && %t %t.so %t.permanent.so
//
// DEFINE: %{lto} = -DLIBRARY -flto=thin -fuse-ld=lld
// RUN: %cached_cxx %{lto} -fPIC -shared %s -o %t.so
// RUN: %cached_cxx %{lto} %permanent_library %s -o %t.permanent.so
// RUN: %t %t.so %t.permanent.so
// RUN: llvm-nm -D %t.permanent.so | not grep fermata

#include "Inputs/job.h"
#include <thread>

#ifdef LIBRARY

extern "C" void work() { burst(job<6>, 10); }

// These run inside dlopen() and dlclose().
static struct Always {
  Always() {
    work();
    std::thread(work).join();
  }
  ~Always() {
    work();
    std::thread(work).join();
  }
} always;

#else

#include "Inputs/heap.h"
#include <dlfcn.h>

static bool is_loaded(const char *path) {
  void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
  return library && dlclose(library) == 0;
}

static bool is_caching(void *library) {
  CHECK(library, "%s", dlerror());
  auto *work = (void (*)())dlsym(library, "work");
  work();
  long initial_count = news;
  work();
  return news == initial_count;
}

static void check_unloadable_library(const char *path) {
  // More often than there are keys.
  for (int round = 0; round != 1100; ++round) {
    void *library = dlopen(path, RTLD_NOW);
    CHECK(!is_caching(library), "an unloadable library caches");
    dlclose(library);
    CHECK(!is_loaded(path), "the library is still loaded");
    CHECK(live_blocks == 0, "%ld blocks leak", live_blocks.load());
  }
}

// The key destructor runs after dlclose().
static void check_permanent_library(const char *path) {
  std::thread([&] {
    void *library = dlopen(path, RTLD_NOW);
    CHECK(is_caching(library), "a permanent library does not cache");
    dlclose(library);
  }).join();
  CHECK(live_blocks == 0, "%ld blocks leak", live_blocks.load());
}

int main(int, char **argv) {
  check_unloadable_library(argv[1]);
  check_permanent_library(argv[2]);
}

#endif
