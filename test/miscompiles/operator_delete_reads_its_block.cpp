// An inlined operator delete fills its block and reads it back. One of those
// bytes was the flag that says whether the frame is on the heap.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"
#include <cstring>

static int wrong;
static void (*volatile onFree)(void *) = [](void *) {};

struct Checked {
  static void *operator new(std::size_t size) { return std::malloc(size + 20); }
  static void operator delete(void *block, std::size_t size) {
    std::memset(block, 0x55, size + 20);
    onFree(block);
    for (int i = 16; i != 20; ++i)
      wrong += static_cast<unsigned char *>(block)[i] != 0x55;
    std::free(block);
  }
};

BasicSteps<Checked> work() { co_return; }

int main() {
  published = work().h.address();
  std::coroutine_handle<>::from_address(published).destroy();
  CHECK(wrong == 0, "%d wrong bytes", wrong);
}
