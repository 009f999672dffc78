// A [[clang::trivial_abi]] argument is destroyed by the callee, here at the end
// of the first call; the coroutine keeps a moved copy. When
// unhandled_exception() rethrows after a resumption, destroy() destroys that
// copy, and nothing else. (libc++'s unique_ptr and shared_ptr are such types in
// its ABI version 2.)
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "Inputs/types.h"

static int alive;
struct [[clang::trivial_abi]] Owner {
  int *p;
  Owner() : p(new int) { ++alive; }
  Owner(Owner &&other) noexcept : p(other.p) { other.p = nullptr, ++alive; }
  ~Owner() {
    CHECK(alive-- > 0, "a destructor ran for an object that does not exist");
    delete p;
  }
};

struct Rethrowing {
  struct promise_type {
    Rethrowing get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<promise_type> h;
};

[[gnu::noinline]] static Rethrowing fail(Owner) {
  throw 1;
  co_return;
}

int main() {
  Rethrowing s = fail(Owner());
  CHECK(alive == 1, "%d objects after the first call, expected 1", alive);
  try {
    s.h.resume();
  } catch (int) {
  }
  CHECK(s.h.done(), "not done");
  s.h.destroy();
  CHECK(alive == 0, "%d objects at the end", alive);
}
