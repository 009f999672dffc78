// Ordinary functions and objects that hide something from the optimizer, or
// bring it an unusual construct.
#ifndef FUZZ_OPAQUE_H
#define FUZZ_OPAQUE_H

#include "runtime.h"

inline void mix(u64 Value) noexcept { Checksum = Checksum * 31 + Value; }

template <class T> T &lvalue(T &&Value) noexcept {
  return static_cast<T &>(Value);
}
template <class T> T same(T Value) noexcept { return Value; }
template <class T> T hidden(T Value) noexcept {
  volatile T Copy = Value;
  return Copy;
}

/// Calls through a pointer that becomes known once this is inlined.
template <class Pointer> struct Via {
  Pointer Target;
  template <class... Arguments> auto operator()(Arguments &&...Passed) const {
    return Target(static_cast<Arguments &&>(Passed)...);
  }
};

/// Bounds the calls that may close a cycle.
inline int Fuel;
inline bool spendFuel() noexcept { return Fuel-- > 0; }

#ifdef __x86_64__
[[gnu::naked]] inline void storeInAssembly(void **, void *) noexcept {
  asm("mov %rsi, (%rdi); ret");
}

inline u64 addOrSaturate(u64 Left, u64 Right) noexcept {
  asm goto("addq %1, %0; jc %l[Carry]"
           : "+r"(Left)
           : "r"(Right)
           : "cc"
           : Carry);
  return Left;
Carry:
  return ~0ul;
}
#else
inline void storeInAssembly(void **To, void *Value) noexcept { *To = Value; }
inline u64 addOrSaturate(u64 Left, u64 Right) noexcept {
  return __builtin_elementwise_add_sat(Left, Right);
}
#endif

/// Brings a variable-length array into the coroutine that inlines it.
inline u64 sumOnStack(u64 Seed) {
  u64 Size = Seed % 7 + 1;
  u64 Array[Size]; // NOLINT(clang-diagnostic-vla-cxx-extension)
  Array[Size - 1] = Seed;
  inspect(Array);
  return Array[Size - 1] + Size;
}

struct Shape {
  virtual u64 sides() const noexcept = 0;
};

template <int Sides> struct Polygon : Shape {
  u64 Extra;
  explicit Polygon(u64 Extra) noexcept : Extra(Extra) {}
  u64 sides() const noexcept override { return Sides + Extra; }
};

template <int Sides> [[gnu::weak]] Polygon<Sides> polygon(u64 Extra) noexcept {
  return Polygon<Sides>(Extra);
}

inline u64 sidesOf(const Shape &Any) noexcept { return Any.sides(); }

#endif
