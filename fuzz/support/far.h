// What the optimizer sees only at link time. A program that includes this is
// linked with far.cpp.
#ifndef FUZZ_FAR_H
#define FUZZ_FAR_H

#include "steps.h"

template <class T> struct Far {
  static void put(T *Array, u64 At, u64 Value) noexcept;
  static u64 get(const T *Array, u64 At) noexcept;
};

Steps<1, false> farSteps(u64 Seed, u64 *Sum);

#endif
