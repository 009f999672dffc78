// Two files have a copy of an inline function with a static table of labels.
// Neither jumps into the other copy.
//
// RUN: %fermata_cxx -O2 -DOTHER -c %s -o %t.other.o
// RUN: %fermata_cxx -O2 %t.other.o %s -o %t && %t
// RUN: %fermata_cxx -O2 %s %t.other.o -o %t && %t

#include <coroutine>
#include <cstdio>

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

long scale(long, long) noexcept; // defined in one of the two files

// A threaded interpreter in a header.
inline long interpret(const G &g, long acc, long step) noexcept {
  static void *const ops[] = {&&halt, &&add, &&mul};
  long count = 0;
#define NEXT                                                                   \
  g.h.resume();                                                                \
  goto *ops[g.h.promise().v]
  NEXT;
add:
  acc += step;
  NEXT;
mul:
  count += scale(acc, 3);
  acc = scale(acc, step) + scale(count, 0);
  NEXT;
halt:
  return acc + scale(count, 0);
}

long other(long, long);
#ifdef OTHER
static G program2() {
  co_yield 1;
  co_yield 2;
  co_yield 1;
  co_yield 0;
}

G (*volatile make)() = program2;

long other(long a, long s) {
  G g = make();
  return interpret(g, a, s);
}
#else
long scale(long a, long b) noexcept { return a * b; }

static G program() {
  co_yield 1;
  co_yield 2;
  co_yield 1;
  co_yield 0;
}

int main() {
  G g = program();
  long a = interpret(g, 1, 5), b = other(2, 7);
  printf("%ld %ld\n", a, b);
  return !(a == 35 && b == 70);
}
#endif
