// A remark says where a handle is lost, and advises only what would work. With
// FOLLOWED, the advice has been followed, and those calls are elided.
//
// DEFINE: %{cxx} = %fermata_cxx -O2 -Rpass-missed=fermata -c %s -o %t.o
// RUN: %{cxx} -fno-caret-diagnostics 2>&1 | FileCheck %s
// RUN: %{cxx} -DFOLLOWED -Rpass=fermata -mllvm -fermata-cache=global 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FOLLOWED --implicit-check-not=-cache=
// RUN: %{cxx} -mllvm -fermata-full-names 2>&1 | grep "of 'Task load<long>(long)'"

#include "../support/parked_task.h"
#include <vector>

template <class T> static Task load(T key) {
  co_await Park{};
  co_return key;
}
static Task plain() { co_return 1; }

std::coroutine_handle<> kept;

#ifndef FOLLOWED
Task stored() {
  // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} 'load<long>(long)' stays on the heap: {{.*}} its handle is stored outside the caller, at {{.*}}advice.cpp:[[@LINE+2]]; keep its result in a local
  Task task = load(1L);
  kept = std::exchange(task.h, {});
  co_await Park{};
  co_return 0;
}

static Task sometimes(Task child, bool keeps) {
  if (keeps)
    kept = std::exchange(child.h, {});
  co_return 0;
}
Task handedOn(bool keeps) {
  // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} 'sometimes(Task, bool)' takes it, and is not proved to destroy it, at {{.*}}; keep its result in a local, and have 'sometimes(Task, bool)' only read that through a reference
  co_return co_await sometimes(load(2L), keeps);
}
#else
Task stored() {
  // FOLLOWED-DAG: cpp:[[@LINE+1]]:{{.*}} elided the frame of 'load<long>(long)'
  Task task = load(1L);
  kept = task.h;
  co_await Park{};
  co_return 0;
}

static Task sometimes(const Task &child, bool keeps) {
  if (keeps)
    kept = child.h;
  co_return 0;
}
Task handedOn(bool keeps) {
  // FOLLOWED-DAG: cpp:[[@LINE+1]]:{{.*}} elided the frame of 'load<long>(long)'
  const Task child = load(2L);
  co_return co_await sometimes(child, keeps);
}
#endif

void collected(std::vector<Task> &all) {
  // CHECK-DAG: cpp:[[@LINE+2]]:{{.*}} by 'push_back', inside a library, at /{{.*}}:{{[0-9]+}}; reuse its blocks with -mllvm -fermata-cache=global [
  // FOLLOWED-DAG: cpp:[[@LINE+1]]:{{.*}} the frame of 'load<long>(long)' comes from the cache
  all.push_back(load(3L));
  // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}}; make it an ordinary function, since it never waits, or reuse its blocks
  all.push_back(plain());
}
