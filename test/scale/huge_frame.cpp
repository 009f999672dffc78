// A frame past the limit is refused at its source line, even if its size would
// wrap around.
//
// RUN: %expect_error %fermata_cxx -O0 -g -c %s -o %t.o | FileCheck %s
// RUN: %expect_error %fermata_cxx -O2 -g -c %s -o %t.o | FileCheck %s

#include "../support/test_support.h"

void touch(char *);

// CHECK-DAG: huge_frame.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}'twoHalves()': its frame is larger than the limit
BasicSteps<> twoHalves() {
  char first[600 << 20], second[600 << 20];
  touch(first);
  touch(second);
  co_await std::suspend_always{};
}

// CHECK-DAG: huge_frame.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}'wraps()': its frame is larger than the limit
BasicSteps<> wraps() {
  char first[1ULL << 32], second[1ULL << 32];
  touch(first);
  touch(second);
  co_await std::suspend_always{};
}
