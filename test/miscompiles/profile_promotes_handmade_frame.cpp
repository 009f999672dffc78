// Indirect call promotion must not turn a call of a hand-made frame into
// undefined behaviour. If it does, the IR assumes that the callee is never
// count_resume.
//
// RUN: %fermata_cxx -O2 -fprofile-generate %s -o %t
// RUN: env LLVM_PROFILE_FILE=%t.profraw %t
// RUN: llvm-profdata merge %t.profraw -o %t.profdata
// RUN: %fermata_cxx -O2 -fprofile-use=%t.profdata -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=llvm.assume
// CHECK: icmp eq ptr {{.*}}count_resume
// RUN: %fermata_cxx -O2 -fprofile-use=%t.profdata %s -o %t && %t

#include <coroutine>
struct Frame {
  void (*resume)(Frame *);
  void (*destroy)(Frame *);
  long resume_count;
};
[[gnu::noinline]] static void count_resume(Frame *frame) {
  ++frame->resume_count;
}
[[gnu::noinline]] void resume_handle(std::coroutine_handle<> handle) {
  handle.resume();
}
int main() {
  Frame frame{count_resume, count_resume, 0};
  for (int i = 0; i < 100000; ++i)
    resume_handle(std::coroutine_handle<>::from_address(&frame));
  return frame.resume_count != 100000;
}
