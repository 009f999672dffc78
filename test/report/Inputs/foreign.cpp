// A coroutine for other compilers to lower.

#include "../../support/test_support.h"

BasicSteps<> NAME(int) { co_await std::suspend_always{}; }
