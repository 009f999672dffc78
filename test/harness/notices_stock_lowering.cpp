// The wrapper behind every compile with the plugin notices stock's
// passes at work. Here there is no plugin, so it must object.
//
// DEFINE: %{wrapper} = %python %S/../tools/without_stock.py
// RUN: not --crash %{wrapper} %stock_cxx -O2 -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %stock_cxx -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: not --crash %{wrapper} opt -O2 -disable-output %t.bc 2>&1 | FileCheck %s
//
// CHECK: stock's passes changed the IR:
// CHECK-DAG: CoroEarlyPass
// CHECK-DAG: CoroSplitPass
// CHECK-DAG: CoroElidePass
// CHECK-DAG: CoroCleanupPass

#include "../support/test_support.h"

struct Task : PinnedTask<Task> {
  using PinnedTask::PinnedTask;
};

static Task child() { co_return 1; }
static Task parent() { co_return co_await child(); }

int main() { parent().h.resume(); }
