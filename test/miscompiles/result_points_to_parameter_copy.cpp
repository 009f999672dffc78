// The result, which is returned in registers, points to a parameter's copy.
// The caller changes the copy through it before it starts the coroutine.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <utility>
struct Job {
  std::coroutine_handle<> h;
  long *priority;
  struct promise_type {
    long *priority;
    promise_type(long &p) : priority(&p) {}
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this),
              std::exchange(priority, nullptr)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
long seen = -1;
Job work(long priority) {
  seen = priority;
  co_return;
}
int main() {
  Job j = work(1);
  *j.priority = 5;
  j.h.resume();
  j.h.destroy();
  std::printf("%ld\n", seen);
  return seen != 5;
}
