// An object that is compiled for an executable links into a shared library, as
// it does without the cache. Several such libraries load at once, although each
// has more thread-local storage than the loader reserves for initial-exec.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %stock_cxx -O1 -DSTORAGE -fPIC -c %s -o storage.o
// RUN: %stock_cxx -O1 -rdynamic %s -o main
// RUN: %cached_cxx -DLIBRARY -fPIE -c %s -o library.o
// DEFINE: %{link} = %stock_cxx -shared -Wl,-z,nodelete library.o
// RUN: %{link} -Wl,-z,defs,-z,text storage.o -o 1.so
// RUN: %{link} -fuse-ld=lld storage.o -o 2.so
// RUN: %{link} -fuse-ld=gold storage.o -o 3.so
// RUN: ./main ./1.so ./2.so ./3.so
//
// On AArch64, even an object without -fPIE can be position-independent.
// DEFINE: %{aarch64} = --target=aarch64-linux-gnu -fuse-ld=lld
// RUN: %cached_cxx --target=aarch64-linux-gnu -DLIBRARY -fno-pic \
// RUN:   -fno-exceptions -c %s -o library.o
// RUN: %{link} %{aarch64} -o 4.so
// RUN: %stock_cxx %{aarch64} -O1 -rdynamic %s -o main
// RUN: qemu-aarch64 -L /usr/aarch64-linux-gnu ./main ./4.so

#if defined(STORAGE)

thread_local char storage[1 << 16];

#elif defined(LIBRARY)

#include <coroutine>

namespace {
struct Job {
  struct promise_type {
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};
} // namespace

[[gnu::noinline]] static Job start_job() { co_return; }

extern "C" void run_jobs() {
  void *volatile frame = start_job().handle.address();
  std::coroutine_handle<>::from_address(frame).resume();
}

#else

#include "Inputs/heap.h"
#include "Inputs/library.h"

int main(int argc, char **argv) {
  for (int index = 1; index != argc; ++index) {
    Library library(argv[index]);
    long initial_count = news;
    library.run_jobs();
    library.run_jobs();
    CHECK(news == initial_count + 1, "%s does not cache", library.path);
  }
}

#endif
