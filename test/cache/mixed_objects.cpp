// Objects that differ in their caches share inline coroutines, and destroy each
// other's frames. Every block goes back to the allocator that it came from.
//
// RUN: rm -rf %t && mkdir %t
// RUN: %stock_cxx -O2 -DNAME=stock -c %s -o %t/1.o
// RUN: %fermata_cxx -O2 -DNAME=uncached -c %s -o %t/2.o
// RUN: %cached_cxx -DNAME=cached -c %s -o %t/3.o
// RUN: %cached_cxx -DNAME=shared -fPIC -c %s -o %t/4.o
// RUN: %cached_cxx -DNAME=small -mllvm -fermata-cache-bytes=500 -c %s -o %t/5.o
// RUN: %stock_cxx -c %s -o %t/main.o && cd %t
// RUN: %stock_cxx main.o 1.o 2.o 3.o 4.o 5.o && ./a.out
// RUN: %stock_cxx main.o 3.o 5.o 4.o 2.o 1.o && ./a.out
// RUN: %stock_cxx main.o 4.o 1.o 5.o 3.o 2.o -fuse-ld=lld && ./a.out
//
// The runtime comes from bitcode, and is shared with a native object.
// RUN: %cached_cxx -DNAME=cached -flto=thin -c %s -o 3.o
// RUN: %stock_cxx main.o 3.o 4.o 1.o 2.o 5.o -fuse-ld=lld && ./a.out
// RUN: %cached_cxx -DNAME=shared -flto=thin -c %s -o 4.o
// RUN: %stock_cxx main.o 4.o 3.o 1.o 2.o 5.o -fuse-ld=lld && ./a.out

#include "Inputs/job.h"

struct Maker {
  Job<> (*plain)(long);
  Job<GuardedFrame> (*own)(long);
  void (*finish)(Job<>, Job<GuardedFrame>, long);
};

#ifdef NAME

Maker NAME{[](long seed) { return job<4>(seed); },
           [](long seed) { return job<4, GuardedFrame>(seed); },
           [](Job<> plain, Job<GuardedFrame> own, long seed) {
             plain.finish(seed);
             own.finish(seed);
             job<4, GuardedFrame>(seed).finish(seed);
           }};

#else

#include "Inputs/heap.h"
#include <initializer_list>

extern Maker stock, uncached, cached, shared, small;

static struct Last {
  ~Last() { CHECK(live_blocks == 0, "%ld blocks leak", live_blocks.load()); }
} last;

int main() {
  auto all = {stock, uncached, cached, shared, small};
  long seed = 0;
  for (Maker first : all)
    for (Maker second : all) {
      ++seed;
      second.finish(first.plain(seed), first.own(seed), seed);
    }
  CHECK(frames_alive == 0, "%d frames leak", frames_alive.load());
}

#endif
