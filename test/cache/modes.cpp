// Each mode serves the frames that it names, and no others.
//
// DEFINE: %{run} = %s -o %t && %t
// RUN: %fermata_cxx -O2 %{run} | FileCheck %s --check-prefixes=OFF,NEVER
// RUN: %fermata_cxx -O2 -mllvm -fermata-cache=global %{run} \
// RUN:   | FileCheck %s --check-prefixes=ON,GLOBAL,NEVER
// DEFINE: %{all} = %{run} | FileCheck %s --check-prefixes=ON,ALL,NEVER
// RUN: %cached_cxx %{all}
// RUN: %cached_cxx -fPIC -g %{all}
// RUN: %cached_cxx -fno-pic -no-pie -O1 -masm=intel %{all}
// RUN: %cached_cxx -Oz -fno-sized-deallocation %{all}
// RUN: %cached_cxx -flto=thin -fuse-ld=lld %{all}
// RUN: %cached_cxx -flto -fuse-ld=lld -Wl,--gc-sections %{all}
// RUN: %cached_cxx -mcmodel=large %{all}
// RUN: %cached_cxx %for_aarch64 %s -o %t && qemu-aarch64 %t \
// RUN:   | FileCheck %s --check-prefixes=ON,ALL,NEVER
//
// DEFINE: %{off} = %{run} | FileCheck %s --check-prefixes=OFF,NEVER
// RUN: %cached_cxx -O0 %{off}
// RUN: %cached_cxx -mllvm -fermata-conservative %{off}
// RUN: %cached_cxx -mllvm -fermata-disable=cache %{off}
// RUN: %cached_cxx -mllvm -fermata-cache-bytes=0 %{off}
// RUN: %cached_cxx -fsanitize=address %{off}

#include "Inputs/heap.h"
#include "Inputs/job.h"

struct NoCache : CountedFrame {
  [[clang::annotate("fermata-no-cache")]] static void *
  operator new(std::size_t size) {
    return CountedFrame::operator new(size);
  }
};
struct NoElide : CountedFrame {
  [[clang::annotate("fermata-no-elide")]] static void *
  operator new(std::size_t size) {
    return CountedFrame::operator new(size);
  }
};
struct OwnDeleteOnly {
  // NOLINTNEXTLINE(misc-new-delete-overloads): the global one makes the block.
  static void operator delete(void *block) {
    ++allocations;
    ++releases;
    ::operator delete(block);
  }
};
// The body of an allocator has no effect on the decision.
struct StaticArena {
  static void *operator new(std::size_t size) {
    alignas(16) static char bytes[1 << 16], *next = bytes;
    ++allocations;
    ++releases;
    return std::exchange(next, next + (size + 15) / 16 * 16);
  }
  static void operator delete(void *) {}
};
struct TakesArgument : CountedFrame {
  static void *operator new(std::size_t size, long) {
    return CountedFrame::operator new(size);
  }
};
// It may be there to enforce a limit.
struct MayFail {
  static void *operator new(std::size_t size) noexcept {
    return CountedFrame::operator new(size);
  }
  static void operator delete(void *block) {
    CountedFrame::operator delete(block);
  }
  static Job<MayFail> get_return_object_on_allocation_failure() { return {}; }
};

[[clang::annotate("fermata-no-cache")]] Job<> opted_out(long seed) {
  co_await std::suspend_always{};
  co_return seed;
}

template <class Base> void show(const char *name, Job<Base> (*make)(long)) {
  long before = news;
  allocations = releases = 0;
  for (int round = 0; round != 10; ++round)
    burst(make, 3);
  CHECK(allocations == releases, "%s kept a block of its own allocator", name);
  std::printf("%s: global %ld, own %d.\n", name, news - before, allocations);
}

int main() {
  // OFF-DAG: plain: global 30, own 0.
  // ON-DAG: plain: global 3, own 0.
  show("plain", job<4>);
  // OFF-DAG: own: global 0, own 30.
  // GLOBAL-DAG: own: global 0, own 30.
  // ALL-DAG: own: global 3, own 0.
  show("own", job<20, CountedFrame>);
  // GLOBAL-DAG: own delete: global 30, own 30.
  // ALL-DAG: own delete: global 3, own 0.
  show("own delete", job<40, OwnDeleteOnly>);
  // GLOBAL-DAG: static arena: global 0, own 30.
  // ALL-DAG: static arena: global 3, own 0.
  show("static arena", job<60, StaticArena>);

  // NEVER-DAG: large: global 30, own 0.
  show("large", job<300>);
  // NEVER-DAG: large, own: global 0, own 30.
  show("large, own", job<300, CountedFrame>);
  // NEVER-DAG: coroutine opts out: global 30, own 0.
  show("coroutine opts out", opted_out);
  // NEVER-DAG: promise opts out: global 0, own 30.
  show("promise opts out", job<4, NoCache>);
  // NEVER-DAG: promise forbids elision: global 0, own 30.
  show("promise forbids elision", job<4, NoElide>);
  // NEVER-DAG: takes an argument: global 0, own 30.
  show("takes an argument", job<4, TakesArgument>);
  // NEVER-DAG: may fail: global 0, own 30.
  show("may fail", job<4, MayFail>);
}
