// A thread keeps no more than its limit, and what it keeps follows its needs.
//
// RUN: %cached_cxx -mllvm -fermata-cache-bytes=10000 %s -o %t && %t
// RUN: %cached_cxx -mllvm -fermata-cache-bytes=10000 -fPIC %s -o %t && %t

#include "Inputs/heap.h"
#include "Inputs/job.h"

// This is destroyed after the cache has closed.
static struct Last {
  ~Last() {
    CHECK(live_blocks == 0, "%ld blocks at exit", live_blocks.load());
    burst(job<4>, 5);
    CHECK(live_blocks == 0, "a closed cache kept a block");
  }
} last;

int main() {
  burst(job<4>, 5000);
  CHECK(live_bytes > 9900 && live_bytes <= 10000, "kept %ld bytes",
        live_bytes.load());

  // The small blocks take all the room, and must give way.
  for (int round = 0; round != 20000; ++round) {
    burst(job<50>, 10);
    CHECK(live_bytes <= 10000, "kept %ld bytes", live_bytes.load());
  }
  long before = news;
  burst(job<50>, 10);
  CHECK(news == before, "%ld of 10 frames still allocate", news - before);
}
