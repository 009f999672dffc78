// If no caller elides a coroutine, its destroy function frees the frame without
// asking where it lies. If one does, it must ask.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O2 -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s --check-prefix=NEVER < %t.ll
// RUN: FileCheck %s --check-prefix=ONCE < %t.ll

#include "../support/library.h"

// NEVER-LABEL: define {{.*}}never{{.*}}.destroy(
// NEVER-NOT: load
// NEVER: {{^}}}
static Task never(long value) { co_return value; }

// ONCE-LABEL: define {{.*}}once{{.*}}.destroy(
// ONCE: load i8
static Task once(long value) {
  co_await Park();
  co_return value;
}

static Task *volatile kept;

static long keep(Task task) {
  kept = new Task(std::move(task));
  const long result = run(*kept);
  delete kept;
  return result;
}

static Task parent(long value) { co_return co_await once(value); }

int main() {
  EXPECT(keep(never(opaque(1))), 1, 2);
  EXPECT(keep(once(opaque(2))), 2, 2);
  EXPECT(keep(parent(opaque(3))), 3, 2);
}
