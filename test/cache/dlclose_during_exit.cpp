// A static destructor calls dlclose() after the program's heap is destroyed.
// The blocks of a thread that has ended must not reach that heap any more.
//
// RUN: %cached_cxx -fPIC -shared %S/Inputs/library.cpp -o %t.so
// RUN: %stock_cxx -O1 -rdynamic %s -o %t && %t %t.so

#include "Inputs/library.h"
#include <optional>
#include <thread>

static bool is_heap_destroyed;

void *operator new(std::size_t size) {
  static struct Heap {
    ~Heap() { is_heap_destroyed = true; }
  } heap;
  return std::malloc(size);
}

void operator delete(void *block) noexcept {
  CHECK(!is_heap_destroyed, "a block was deleted after its heap");
  std::free(block);
}

static struct Loader {
  std::optional<Library> library;
  ~Loader() {
    if (library)
      library->unload();
  }
} loader;

int main(int, char **argv) {
  std::thread(loader.library.emplace(argv[1]).run_jobs).join();
}
