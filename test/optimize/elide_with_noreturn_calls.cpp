// A child in a heap frame is lost together with its parent, so a call that does
// not return, such as a failed check, does not prevent its elision.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O2 -D_GLIBCXX_ASSERTIONS %s -o %t && %t
//
// A sanitizer's report does not prevent hoisting either.
//
// RUN: %fermata_cxx -O2 -fsanitize=undefined -fno-sanitize-recover=all -Rpass=fermata -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: remark: hoisted 3 calls of await_suspend into 'check_and_await(long)'

#include "../support/library.h"

[[noreturn, gnu::weak]] void fail_check() noexcept { std::abort(); }

static Task wait_for_value(long value) {
  co_await Park{};
  co_return value;
}

Task check_and_await(long value) {
  Task child = wait_for_value(value);
  if (value < 0)
    fail_check();
  co_return co_await std::move(child);
}

int main() { EXPECT(run(check_and_await(opaque(3))), 3, 1); }
