// An over-aligned frame is cached if it aligns itself in an ordinary block, and
// not if it comes from the aligned operator new.
//
// RUN: %cached_cxx %s -o %t && %t | FileCheck %s --check-prefix=PLAIN
// RUN: %cached_cxx -fcoro-aligned-allocation %s -o %t && %t \
// RUN:   | FileCheck %s --check-prefix=ALIGNED

#include "Inputs/heap.h"
#include "Inputs/job.h"

static long aligned_news, aligned_deletes;

void *operator new(std::size_t size, std::align_val_t alignment) {
  ++aligned_news;
  return std::aligned_alloc(std::size_t(alignment), size);
}
void operator delete(void *block, std::align_val_t) noexcept {
  ++aligned_deletes;
  std::free(block);
}

static void show(Job<> (*make)(long)) {
  news = aligned_news = aligned_deletes = 0;
  for (int round = 0; round != 10; ++round)
    burst(make, 3);
  std::printf("plain %ld, aligned %ld and %ld\n", news.load(), aligned_news,
              aligned_deletes);
}

int main() {
  // PLAIN: plain 3, aligned 0 and 0
  // ALIGNED: plain 3, aligned 0 and 0
  show(job<4>);
  // PLAIN-NEXT: plain 3, aligned 0 and 0
  // ALIGNED-NEXT: plain 0, aligned 30 and 30
  show(job<64, PlainFrame, 256>);
}
