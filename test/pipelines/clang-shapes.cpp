// Two repairs recognize the exact IR that clang emits. They find it, whatever
// the flags, and say so when it has changed.
//
// DEFINE: %{quiet} = %fermata_cxx -Werror -c %s -o %t.o
// RUN: %{quiet} -O0 && %{quiet} -O2 -g && %{quiet} -O1 -fno-exceptions
// RUN: %{quiet} -O1 -fsanitize=address,undefined
// RUN: %{quiet} -O1 -fprofile-instr-generate -fcoverage-mapping
// RUN: %{quiet} -O2 --target=aarch64-linux-gnu
//
// RUN: %stock_cxx -O1 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// DEFINE: %{lower} = %fermata_opt -passes=fermata -pass-remarks-missed=fermata -disable-output
// RUN: %{lower} %t.ll 2>&1 | count 0
//
// Another test of the freed block:
// RUN: sed -E 's/icmp ne (ptr .*, null)/icmp ugt \1/' %t.ll > %t.other.ll
// RUN: %{lower} %t.other.ll 2>&1 | FileCheck %s --check-prefix=FAILED
// FAILED: warning: {{.*}}fermata does not recognize the cleanups for an exception in 'converts()'
//
// IR that a pipeline has seen, or that is not clang's, may well differ.
// RUN: opt -passes=coro-early %t.other.ll | %{lower} 2>&1 | FileCheck %s --check-prefix=REMARK --implicit-check-not=warning
// RUN: sed s/__await_suspend_wrapper__/await./g %t.other.ll | %{lower} 2>&1 | FileCheck %s --check-prefix=REMARK --implicit-check-not=warning
// REMARK: remark: {{.*}}does not recognize the cleanups for an exception
//
// The return object is destroyed with the promise, and with no flag. That is
// wrong in resumed code, so the checker may reject it.
// RUN: %python %S/Inputs/destroy_late.py < %t.ll | %{lower} -fermata-verify=false 2>&1 | FileCheck %s --check-prefix=RESULT
// RESULT: warning: {{.*}}fermata does not recognize the cleanup of the return object in 'converts()'

#include <coroutine>

struct Draft {
  ~Draft();
};

struct Job {
  struct promise_type {
    ~promise_type();
    Draft get_return_object();
    std::suspend_always initial_suspend();
    std::suspend_always final_suspend() noexcept;
    void return_void();
    void unhandled_exception();
  };
  Job(const Draft &);
  ~Job();
};

void work();

Job converts() {
  work();
  co_await std::suspend_always{};
}
