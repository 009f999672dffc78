// When get_return_object's value is converted to the declared return type, that
// temporary is destroyed once, where it was built, before the first call
// returns. (clang 22 emits its destructor on the path that frees the frame, so
// the lowering has to move that cleanup before the optimizer blends it with the
// others.)
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

static const void *live[8];
static int live_count;
[[gnu::noinline]] static void born(const void *p) { live[live_count++] = p; }
[[gnu::noinline]] static void died(const void *p) {
  for (int i = 0; i < live_count; ++i)
    if (live[i] == p) {
      live[i] = live[--live_count];
      return;
    }
  CHECK(false, "a destructor ran on an address where no object lives");
}

struct Draft {
  std::coroutine_handle<> h;
  Draft(std::coroutine_handle<> handle) : h(handle) { born(this); }
  Draft(const Draft &other) : h(other.h) { born(this); }
  ~Draft() { died(this); }
};
struct Job {
  struct promise_type {
    Draft get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  std::coroutine_handle<> h;
  Job(const Draft &d) : h(d.h) {}
  ~Job() { h.destroy(); }
};

[[gnu::noinline]] Job idle() { co_return; }

int main() {
  {
    Job job = idle();
    CHECK(live_count == 0,
          "the temporary was still alive after the call returned");
    job.h.resume();
  }
  CHECK(live_count == 0, "%d objects left", live_count);
}
