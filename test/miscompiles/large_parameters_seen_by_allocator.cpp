// operator new sees two large parameters before the frame exists. Once the
// first has a stand-in, the second no longer fits on the stack and needs one
// too.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

struct Name {
  char text[2500];
};
struct Table {
  int rows[750];
};

static int seen;

struct Logged {
  static void *operator new(std::size_t size, const Name &name,
                            const Table &table, int i) {
    std::printf("%s: %d\n", name.text, table.rows[i]);
    return std::malloc(size);
  }
  // NOLINTNEXTLINE(misc-new-delete-overloads): a frame is freed by this one.
  static void operator delete(void *block) { std::free(block); }
};

[[gnu::noinline]] void show(const char *text) {
  asm volatile("" ::"r"(text) : "memory");
}

[[gnu::noinline]] BasicSteps<Logged> work(Name name, Table table, int i) {
  show(name.text);
  seen = table.rows[i];
  co_return;
}

int main(int argc, char **) {
  finish(work({"job"}, {{1, 2, 3}}, argc));
  CHECK(seen == 2, "%d", seen);
}
