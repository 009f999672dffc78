// The generator and the helpers of fused programs.
#ifndef FUZZ_STEPS_H
#define FUZZ_STEPS_H

#include "promise.h"

/// The size of the promise decides which fields become neighbours.
template <class T, int Size, bool IsEager> struct StepsPromise : NoErrors {
  u8 Bytes[Size];

  struct Initial : std::suspend_always {
    bool await_ready() const noexcept { return IsEager; }
  };

  StepsPromise() noexcept {} // NOLINT: zeros here would join those of locals.
  T get_return_object() noexcept { return T(*this); }
  Initial initial_suspend() const noexcept { return {}; }
  std::suspend_always final_suspend() const noexcept { return {}; }
  std::suspend_always yield_value(u64 Value) noexcept {
    Bytes[0] = u8(Value);
    return {};
  }
  void return_void() const noexcept {}
};

template <int Size, bool IsEager>
struct Steps : Owner<StepsPromise<Steps<Size, IsEager>, Size, IsEager>, true> {
  using promise_type = StepsPromise<Steps, Size, IsEager>;
  using Owner<promise_type, true>::Owner;
  using Owner<promise_type, true>::H;

  /// Goes to the first value, where an eager generator already is.
  void start() const {
    if constexpr (!IsEager)
      H.resume();
  }
  u64 value() const noexcept { return H.promise().Bytes[0]; }
};

/// Counts a loop. The spill of a local would keep other stores inside it.
inline volatile u64 Turn;

// Their accesses bring alias metadata to wherever they are inlined.
template <class T> void put(T *Array, u64 At, u64 Value) noexcept {
  Array[At] = T(Value & 127);
}
template <class T> u64 get(const T *Array, u64 At) noexcept {
  return u64(Array[At]);
}

inline u8 *volatile Exposed;

inline void expose(void *Object) noexcept {
  Exposed = static_cast<u8 *>(Object);
}

/// Stays a call, though nothing forbids inlining it.
inline void exposeDeep(void *Object, u64 Depth = input() % 3) noexcept {
  if (Depth) {
    exposeDeep(Object, Depth - 1);
    exposeDeep(Object, Depth / 2);
  }
  expose(Object);
}

/// Changes an object that it is not given.
[[gnu::noinline]] inline void touchExposed() noexcept { ++*Exposed; }

// The back end rejects crc() in a function that lacks the feature.
#ifdef __x86_64__
#define WITH_CRC [[gnu::target("sse4.2")]]
WITH_CRC inline u64 crc(u64 Value) noexcept {
  return __builtin_ia32_crc32di(1, Value);
}
#else
#define WITH_CRC
inline u64 crc(u64 Value) noexcept { return Value; }
#endif

struct CrcGuard {
  u64 Value;
  WITH_CRC ~CrcGuard() { Checksum += crc(Value); }
};

#endif
