// A coroutine that only the resolver of an ifunc refers to keeps its body.
//
// RUN: %fermata_cxx -O2 -DOTHER -c %s -o %t.other.o
// RUN: %fermata_cxx -O2 %t.other.o %s -o %t && %t

#include <coroutine>

struct G {
  struct promise_type {
    int v;

    G get_return_object() {
      return G{std::coroutine_handle<promise_type>::from_promise(*this)};
    }

    std::suspend_always initial_suspend() noexcept { return {}; }

    std::suspend_always final_suspend() noexcept { return {}; }

    std::suspend_always yield_value(int x) noexcept {
      v = x;
      return {};
    }

    void return_void() {}

    void unhandled_exception() {}
  };

  std::coroutine_handle<promise_type> h;

  ~G() { h.destroy(); }
};
#ifdef OTHER
static G portable(int x) { co_yield x + 1; }

static G (*choose())(int) { return portable; }

G numbers(int) __attribute__((ifunc("_ZL6choosev")));

G unrelated() { co_yield 0; }
#else
G numbers(int);

int main() {
  G g = numbers(41);
  g.h.resume();
  return g.h.promise().v != 42;
}
#endif
