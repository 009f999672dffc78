// Recursive children that follow each other use one block for each depth. Those
// that exist together, or have their own allocator, do not.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O2 -mllvm -fermata-poison %s -o %t && %t

#include "../support/library.h"

Task leaves(long depth) {
  if (depth == 0) {
    co_await Park{};
    co_return 1;
  }
  const long left = co_await leaves(depth - 1);
  co_return left + co_await leaves(depth - 1);
}

Task leavesTogether(long depth) {
  if (depth == 0)
    co_return 1;
  Task left = leavesTogether(depth - 1), right = leavesTogether(depth - 1);
  co_return co_await left + co_await right;
}

template <class Frame> BasicGenerator<Frame> walk(long depth) {
  for (int side = 0; side != 2 && depth; ++side)
    for (const long v : walk<Frame>(depth - 1))
      co_yield v;
  co_yield depth;
}

template <class Frame>
[[gnu::noinline]] static long count(long depth, long most) {
  BasicGenerator<Frame> all = walk<Frame>(depth);
  published = &all;
  long seen = 0;
  for (auto it = all.begin(); it != all.end() && seen != most; ++it)
    ++seen;
  return seen;
}

int main() {
  const long depth = opaque(4);
  EXPECT(run(leaves(depth)), 16, 5);
  EXPECT(run(leaves(opaque(0))), 1, 1);
  EXPECT(run(leavesTogether(depth)), 16, 31);
  EXPECT(count<PlainFrame>(depth, 100), 31, 5);
  // Destroyed in the middle, with every block in use.
  EXPECT(count<PlainFrame>(depth, 7), 7, 5);
  EXPECT(count<CountedFrame>(depth, 100), 31, 31);
}
