// A hundred suspends, and a frame whose offsets have eight digits.

#include "../../support/test_support.h"

void escape(void *object) noexcept;

#define WAIT_WITH(bytes)                                                       \
  {                                                                            \
    char buffer[bytes];                                                        \
    escape(buffer);                                                            \
    co_await std::suspend_always{};                                            \
  }
#define THRICE(code) code code code

BasicSteps<> wide() {
  char history[5'000'000];
  escape(history);
  THRICE(THRICE(THRICE(WAIT_WITH(1'000'000) WAIT_WITH(4'000'000))))
  THRICE(THRICE(WAIT_WITH(1'000'000) WAIT_WITH(4'000'000)))
  THRICE(WAIT_WITH(1'000'000) WAIT_WITH(4'000'000))
  WAIT_WITH(1'000'000)
  WAIT_WITH(15'000'000) // Suspend 80.
  THRICE(THRICE(WAIT_WITH(1'000'000) WAIT_WITH(4'000'000)))
}
