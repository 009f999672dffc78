// The one header of a program from surroundings/, which the fuzzer precompiles.
#ifndef FUZZ_SURROUNDINGS_H
#define FUZZ_SURROUNDINGS_H

#include "counted.h"
#include "resumers.h"
#include "unit.h"
#include "values.h"

inline std::jmp_buf JumpTarget;

inline void finishDetached() {
  // A run has at most one cut, where step() refuses once.
  for (int Pass = 0; Pass < 2; ++Pass)
    while (step())
      ;
}

#endif
