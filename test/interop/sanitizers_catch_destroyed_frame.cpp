// The sanitizers still report a real use of a destroyed heap frame: through the
// promise, through a pointer to a local, and by the coroutine's own code.
//
// RUN: %fermata_cxx -O0 -fsanitize=address %s -o %t
// RUN: %t none
// RUN: not %t promise 2>&1 | FileCheck %s
// RUN: not %t local 2>&1 | FileCheck %s
// RUN: not %t body 2>&1 | FileCheck %s --check-prefixes=CHECK,BODY
// RUN: %fermata_cxx -O2 -fsanitize=address %s -o %t
// RUN: %t none
// RUN: not %t promise 2>&1 | FileCheck %s
// RUN: not %t local 2>&1 | FileCheck %s
// RUN: not %t body 2>&1 | FileCheck %s --check-prefixes=CHECK,BODY
// RUN: not %t elidable 2>&1 | FileCheck %s
// RUN: %fermata_cxx -O2 -fsanitize=thread %s -o %t
// RUN: %t none
// RUN: not %t local 2>&1 | FileCheck %s
// RUN: not %t elidable 2>&1 | FileCheck %s
//
// CHECK: {{Address|Thread}}Sanitizer: heap-use-after-free
// BODY: #0 {{.*}}victim

#include "../support/test_support.h"

#include <string_view>

using Steps = BasicSteps<Yielding<>>;

static long *volatile escaped_local;
static volatile long sink;
static void (*volatile meanwhile)() = [] {};

static Steps victim() {
  long local = 1;
  escaped_local = &local;
  co_yield 2;
  meanwhile();
  sink = local;
}
static Steps (*volatile start)() = victim;

// Without a sanitizer, this frame would lie on the stack.
[[gnu::noinline]] static void ownVictim() {
  Steps s = victim();
  s.h.resume();
  s.h.destroy();
}

int main(int argc, char **argv) {
  CHECK(argc == 2, "which use?");
  std::string_view use = argv[1];
  if (use == "elidable") {
    ownVictim();
    sink = *escaped_local;
    return 0;
  }
  Steps s = start();
  s.h.resume();
  if (use == "body") {
    published = s.h.address();
    meanwhile = [] {
      std::coroutine_handle<>::from_address(published).destroy();
    };
    s.h.resume();
    return 0;
  }
  s.h.destroy();
  if (use == "promise")
    sink = s.h.promise().value;
  if (use == "local")
    sink = *escaped_local;
}
