// When far more frames are live than the cache can keep, a custom allocator
// serves nearly all the rest, since it may be much faster than the global heap.
// Each block returns to the allocator that it came from.
//
// RUN: %cached_cxx %s -o %t && %t
// RUN: %cached_cxx -fPIC %s -o %t && %t
// RUN: %cached_cxx -fPIC -shared %s -o %t.so && %stock_cxx %t.so -o %t && %t

#include "Inputs/heap.h"
#include "Inputs/job.h"

alignas(16) static char stack[1 << 23];
static char *stack_top = stack;
static long stack_allocation_count;

struct StackFrame {
  static void *operator new(std::size_t size) {
    ++stack_allocation_count;
    return std::exchange(stack_top, stack_top + (size + 15) / 16 * 16);
  }
  static void operator delete(void *block, std::size_t size) {
    stack_top -= (size + 15) / 16 * 16;
    CHECK(block == stack_top, "the block is not the top of the stack");
  }
};

constexpr long max_depth = 20000;

// Calls `visit_leaf` while `depth` frames are live.
static void descend(long depth, void (*visit_leaf)()) {
  if (depth == 0)
    return visit_leaf();
  Job<StackFrame> frame = job<4, StackFrame>(depth);
  descend(depth - 1, visit_leaf);
  frame.finish(depth);
}

// The long-lived frames do not keep short-lived ones out of the cache.
static void check_short_lived_frames() {
  long initial_count = stack_allocation_count;
  for (int index = 0; index != 10000; ++index)
    job<30, StackFrame>(index).finish(index);
  long miss_count = stack_allocation_count - initial_count;
  CHECK(miss_count < 500, "%ld of 10000 frames missed the cache", miss_count);
}

int main() {
  descend(max_depth, check_short_lived_frames);
  news = 0;
  for (int iteration = 0; iteration != 10; ++iteration)
    descend(max_depth, [] {});
  CHECK(news < 10 * max_depth / 50, "%ld calls of the global operator new",
        news.load());
  CHECK(stack_top == stack, "%td bytes of the stack leak", stack_top - stack);
}
