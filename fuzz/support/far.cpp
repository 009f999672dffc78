#include "far.h"

template <class T> void Far<T>::put(T *Array, u64 At, u64 Value) noexcept {
  ::put(Array, At, Value);
}

template <class T> u64 Far<T>::get(const T *Array, u64 At) noexcept {
  return ::get(Array, At);
}

template struct Far<u16>;
template struct Far<int>;
template struct Far<float>;
template struct Far<u64>;
template struct Far<double>;

Steps<1, false> farSteps(u64 Seed, u64 *Sum) {
  for (u64 I = 0; I <= Seed % 3; ++I) {
    co_yield Seed + I;
    *Sum += I;
  }
}
