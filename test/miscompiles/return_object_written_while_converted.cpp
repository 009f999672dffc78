// The conversion of the return object resumes the coroutine, which adds to it.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
struct R {
  long v;
  struct promise_type;
  struct G {
    long sum = 0;
    std::coroutine_handle<> h;
    G(G *&l, std::coroutine_handle<> h) : h(h) { l = this; }
    G(const G &) = delete;
    operator R() {
      while (!h.done())
        h.resume();
      h.destroy();
      return {sum};
    }
  };
  struct promise_type {
    G *g;
    struct Y : std::suspend_always {
      G *g;
      long v;
      void await_resume() noexcept { g->sum += v; }
    };
    G get_return_object() {
      return G(g, std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    Y yield_value(long v) { return {{}, g, v}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
R f() {
  co_yield 40;
  co_yield 2;
}
int main() {
  long v = f().v;
  printf("%ld\n", v);
  return v != 42;
}
