// A reference parameter is read only if the caller keeps its object alive. LLVM
// takes it to be readable for the whole function, and would read it anyway.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

struct Request : GuardedFrame {
  bool verbose = true;
};

static volatile bool no, result = true;

[[gnu::noinline]] BasicSteps<> serve(const Request &request, bool kept) {
  co_await std::suspend_always{};
  result = kept && request.verbose;
}

int main() {
  auto *request = new Request;
  BasicSteps<> steps = serve(*request, no);
  steps.h.resume();
  delete request;
  finish(steps);
  CHECK(!result, "the request was read");
}
