// The data that generated programs keep across suspends.
#ifndef FUZZ_VALUES_H
#define FUZZ_VALUES_H

#include "runtime.h"

using Vec2 = u32 __attribute__((vector_size(8)));
using Vec4 = float __attribute__((vector_size(16)));
using Vec8 = u32 __attribute__((vector_size(32)));

/// Passed in registers.
struct Pair {
  u32 A;
  float B;
};

/// Passed in memory, and full of padding.
struct Mixed {
  u8 A;
  double B;
  u16 C[3];
  u64 D;
};

struct alignas(32) Wide {
  u64 A;
  u8 B;
};

struct [[gnu::packed]] Packed {
  u8 A;
  u32 B;
  u16 C;
};

/// Notices if its bytes are moved, overwritten or destroyed twice.
struct Noisy {
  int Tag;
  u64 Value;
  Noisy *Self = this;
  Noisy(int Tag, u64 Value) noexcept : Tag(Tag), Value(Value) {
    trace(Tag, Value);
  }
  Noisy(const Noisy &Other) noexcept : Noisy(Other.Tag, Other.Value + 1) {}
  ~Noisy() { trace(Tag, Self == this ? Value : 0xBAD); }
};

struct Outlined {
  int Tag;
  u64 Value;
  [[gnu::noinline]] ~Outlined() { trace(Tag, Value); }
};

/// Leaves a mark without a call, which would hold the optimizer back.
struct Quiet {
  int Tag;
  u64 Value;
  ~Quiet() { Checksum = Checksum * 31 + Value + Tag; }
};

struct Watcher {
  int Key;
  explicit Watcher(u64 *Word) noexcept : Key(watch(Word)) {}
  ~Watcher() { unwatch(Key); }
};

// The optimizer can see that these two do not capture, but cannot inline them.
template <class T>
[[gnu::noinline]] static void fill(T *Array, int Size, u64 Seed) noexcept {
#pragma clang loop vectorize(disable) unroll(disable)
  for (int I = 0; I < Size; ++I)
    Array[I] = T((Seed + u64(I) * 7) & 127);
}

template <class T>
[[gnu::noinline]] static u64 digest(const T *Array, int Size) noexcept {
  u64 Sum = 0;
#pragma clang loop vectorize(disable) unroll(disable)
  for (int I = 0; I < Size; ++I)
    Sum = Sum * 3 + u64(Array[I]);
  return Sum;
}

#endif
