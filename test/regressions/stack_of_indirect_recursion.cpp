// A recursion through a virtual call, as a visitor's is, has on an error path a
// generator with a buffer of 8 KB. That frame must not go onto the stack.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "Inputs/resources.h"

struct Node {
  Node *child = nullptr;
  bool broken = false;
  virtual long depth() = 0;
};

static Generator numbers() {
  char line[8192];
  fill(line, sizeof line);
  for (char digit : line)
    co_yield digit;
}

[[gnu::noinline]] static void validate(Generator &weights) {
  for (long weight : weights)
    CHECK(weight >= 0, "negative weight");
}

struct Branch : Node {
  long depth() override {
    if (broken) [[unlikely]] {
      Generator weights = numbers();
      validate(weights);
    }
    return child ? opaque(child->depth()) + 1 : 1;
  }
};

int main() {
  run_on_stack(1 << 20, [] {
    static Branch nodes[2000];
    for (int i = 1; i != 2000; ++i)
      nodes[i - 1].child = &nodes[i];
    CHECK(hidden<Node>(nodes)->depth() == 2000, "wrong depth");
  });
}
