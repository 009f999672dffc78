// Objects that must be destroyed exactly once. They print nothing, so they
// also check a run whose trace is not compared.
#ifndef FUZZ_COUNTED_H
#define FUZZ_COUNTED_H

#include "runtime.h"

struct [[clang::trivial_abi]] CountedInRegisters {
  u64 Value;
  u64 Key = noteBirth();
  explicit CountedInRegisters(u64 Value) noexcept : Value(Value) {}
  CountedInRegisters(CountedInRegisters &&Other) noexcept
      : Value(Other.Value) {}
  ~CountedInRegisters() { noteDeath(Key); }
};

/// Too large for registers, and still destroyed by the callee.
struct CountedOnStack : CountedInRegisters {
  using CountedInRegisters::CountedInRegisters;
  u64 Filler[2] = {};
};

/// Passed by address, and destroyed by the caller.
struct Counted : CountedInRegisters {
  using CountedInRegisters::CountedInRegisters;
  Counted(Counted &&Other) noexcept : CountedInRegisters(Other.Value) {}
};

#endif
