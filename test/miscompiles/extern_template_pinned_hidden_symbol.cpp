// A member of an extern template calls a function that its shared library does
// not export. The caller must not get a copy of that member.
//
// RUN: %stock_cxx -O2 -DLIBRARY -fPIC -shared -fvisibility=hidden %s -o %t.so
// RUN: %fermata_cxx -O2 %s %t.so -o %t && %t

#include <coroutine>
#include <cstdlib>
struct Generator {
  struct promise_type {
    long value;
    Generator get_return_object() {
      return Generator(
          std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(long v) noexcept {
      value = v;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  explicit Generator(std::coroutine_handle<promise_type> h) : h(h) {}
  Generator(const Generator &) = delete;
  ~Generator() { h.destroy(); }
  bool next() {
    h.resume();
    return !h.done();
  }
  std::coroutine_handle<promise_type> h;
};
long weigh(long); // Private to the library.
template <class T> struct __attribute__((visibility("default"))) Sum {
  static T of(Generator &g) {
    T s = 0;
    while (g.next())
      s += weigh(weigh(weigh(weigh(weigh(weigh(weigh(weigh(
          weigh(weigh(weigh(weigh(weigh(weigh(g.h.promise().value))))))))))))));
    return s;
  }
};
extern template struct Sum<long>;
#ifdef LIBRARY
long weigh(long v) { return v; }
template struct Sum<long>;
#else
Generator range(long n) {
  for (long i = 0; i < n; i++)
    co_yield i;
}
int main() {
  Generator g = range(10);
  return Sum<long>::of(g) != 45;
}
#endif
