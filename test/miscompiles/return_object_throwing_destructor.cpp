// A converted return object whose destructor may throw is destroyed once, by
// the first call.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>

int made, gone, bad;
std::coroutine_handle<> saved;

struct Ticket {
  Ticket *self;

  Ticket() : self(this) { made++; }

  [[gnu::noinline]] ~Ticket() noexcept(false) {
    gone++;
    bad += self != this;
    if (made > 9)
      throw 1;
  }
};

struct Job {
  Job(const Ticket &) {}

  struct promise_type {
    Ticket get_return_object() {
      saved = std::coroutine_handle<promise_type>::from_promise(*this);
      return {};
    }

    std::suspend_always initial_suspend() noexcept { return {}; }

    std::suspend_never final_suspend() noexcept { return {}; }

    void return_void() {}

    void unhandled_exception() {}
  };
};

[[gnu::noinline]] Job run() { co_return; }

int main() {
  run();
  int early = gone;
  saved.resume();
  printf("%d %d %d %d\n", made, early, gone, bad);
  return !(made == 1 && early == 1 && gone == 1 && !bad);
}
