// A linker that elides a call between files adds a record, which takes the
// place of what the compiler knew.
//
// DEFINE: %{lto} =
// DEFINE: %{cxx} = %fermata_cxx -O2 -g %{lto} -mllvm -fermata-report -c %s
// DEFINE: %{check} = %{cxx} -o %t.o && %{cxx} -DCALLEE -o %t.callee.o && \
// DEFINE:   %stock_cxx -O2 %{lto} -fuse-ld=lld %t.o %t.callee.o -o %t \
// DEFINE:     -Wl,--load-pass-plugin=%plugin,-mllvm,-load=%plugin,-mllvm,-fermata-report && \
// DEFINE:   %fermata report %t --require-lowered --require-elided far && \
// DEFINE:   %fermata report %t | FileCheck %s
//
// REDEFINE: %{lto} = -flto
// RUN: %{check}
// REDEFINE: %{lto} = -flto=thin
// RUN: %{check}
//
// CHECK: elided far(long) at {{.*}}, onto the stack
// CHECK: 1 coroutine; 1 of 1 call elided.

#include "../support/parked_task.h"

Task far(long key);

#ifdef CALLEE
Task far(long key) { co_return key; }
#else
int main(int argc, char **) {
  Task task = far(argc);
  task.h.resume();
  return task.await_resume() != 1;
}
#endif
