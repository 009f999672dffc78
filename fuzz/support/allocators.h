// Where a frame comes from.
#ifndef FUZZ_ALLOCATORS_H
#define FUZZ_ALLOCATORS_H

#include "runtime.h"

#include <new>

struct GlobalHeap {};

struct PoolHeap {
  static void *operator new(u64 Size) { return poolAllocate(Size); }
  static void operator delete(void *Block) { poolFree(Block); }
};

struct SizedPoolHeap {
  static void *operator new(u64 Size) { return poolAllocate(Size); }
  static void operator delete(void *Block, u64 Size) {
    poolFreeSized(Block, Size);
  }
};

/// Looks like the global heap after inlining, but keeps a trailer.
struct WrappedHeap {
  static void *operator new(u64 Size) {
    u8 *Block = static_cast<u8 *>(::operator new(Size + 1));
    Block[Size] = u8(Size);
    return Block;
  }
  static void operator delete(void *Block, u64 Size) {
    if (static_cast<u8 *>(Block)[Size] != u8(Size))
      fail("the allocator's trailer changed");
    ::operator delete(Block, Size + 1);
  }
};

// These two fail where the schedule says so.
struct NullHeap {
  static void *operator new(u64 Size) noexcept {
    return memoryIsShort() ? nullptr : poolAllocate(Size);
  }
  static void operator delete(void *Block) { poolFree(Block); }
};

#if __cpp_exceptions
struct ThrowingHeap {
  static void *operator new(u64 Size) {
    if (memoryIsShort())
      throw Error(0);
    return poolAllocate(Size);
  }
  static void operator delete(void *Block) { poolFree(Block); }
};
#endif

#endif
