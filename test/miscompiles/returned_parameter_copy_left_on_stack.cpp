// The promise keeps a pointer to a parameter's copy, as C++ allows. The result,
// which is returned in registers, has that pointer too.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
struct Options {
  long priority;
};
struct Job {
  std::coroutine_handle<> h;
  const Options *options;
  struct promise_type {
    const Options *options;
    template <class... Rest>
    promise_type(const Options &o, Rest &...) : options(&o) {}
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this),
              options};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
Job work(Options, const char *text) {
  std::puts(text);
  co_return;
}
int main() {
  Job jobs[2];
  for (long i = 0; i < 2; i++)
    jobs[i] = work({7 + i}, "working");
  std::puts("queued");
  long a = jobs[0].options->priority, b = jobs[1].options->priority;
  for (Job &j : jobs) {
    j.h.resume();
    j.h.destroy();
  }
  std::printf("%ld %ld\n", a, b);
  return a != 7 || b != 8;
}
