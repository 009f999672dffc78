// The one header of a generated program, which the fuzzer precompiles.
#ifndef FUZZ_PRELUDE_H
#define FUZZ_PRELUDE_H

#include "chain.h"
#include "generator.h"
#include "handover.h"
#include "nested.h"
#include "steps.h"
#include "task.h"
#include "unowned.h"
#include "values.h"

#endif
