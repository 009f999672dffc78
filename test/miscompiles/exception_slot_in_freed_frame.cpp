// The promise's constructor throws, so the first call frees the frame and
// passes the exception on. The result of get_return_object() has a conversion
// that is not noexcept. The allocator overwrites freed memory, as debug
// allocators do.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdlib>
#include <cstring>
volatile bool fail = true;
struct Task {
  struct Proxy {
    operator Task() { return {}; }
  };
  struct promise_type {
    static void *operator new(size_t n) { return malloc(n); }
    static void operator delete(void *p, size_t n) {
      memset(p, 0x5a, n);
      free(p);
    }
    promise_type() {
      if (fail)
        throw 7;
    }
    Proxy get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
void step() {}
Task f() {
  step();
  co_await std::suspend_always{};
}
int main() {
  try {
    f();
  } catch (int e) {
    return e != 7;
  }
  return 2;
}
