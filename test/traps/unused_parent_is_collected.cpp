// The header of one child must not keep the code of another in the program.
//
// RUN: %fermata_cxx -O2 -ffunction-sections -Wl,--gc-sections %s -o %t && %t

#include "../support/library.h"

void neverDefined();

static Task usedLeaf(long n) {
  co_await Park{};
  co_return n;
}
static Task unusedLeaf(long n) {
  co_await Park{};
  neverDefined();
  co_return n;
}

Task used(long n) { co_return co_await usedLeaf(n) + 1; }
Task unused(long n) { co_return co_await unusedLeaf(n) + 1; }

int main() { EXPECT(run(used(opaque(1))), 2, 1); }
