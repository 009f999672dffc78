// A coroutine that suspends only to be destroyed needs no code to resume it.
// One that lets its handle or its promise go, or resumes itself, keeps it.
//
// RUN: %fermata_cxx -O2 %s -o %t -Rpass=fermata 2>&1 | FileCheck %s \
// RUN:   --implicit-check-not='is never resumed'
// RUN: %t
// RUN: %fermata_cxx -Os -g %s -o %t && %t
// CHECK: 'early_return(long)' is never resumed

#include "../support/library.h"

struct Maybe {
  struct promise_type {
    long *result = nullptr;
    Maybe get_return_object() { return Maybe(*this); }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_value(long v) const { *result = v; }
    void unhandled_exception() { std::abort(); }
  };
  explicit Maybe(promise_type &promise) { promise.result = &value; }
  Maybe(const Maybe &) = delete;
  long value = -1;
};
using Handle = std::coroutine_handle<Maybe::promise_type>;

template <void (*OnFailure)(Handle)> struct Unless {
  bool ok;
  bool await_ready() const { return ok; }
  void await_suspend(Handle h) const { OnFailure(h); }
  void await_resume() const {}
};

static int destroyed;
struct Counted {
  ~Counted() { ++destroyed; }
};

static void give_up(Handle h) { h.destroy(); }
Maybe early_return(long n) {
  const Counted local;
  co_await Unless<give_up>{n > 0};
  co_return n;
}

static void go_on(Handle h) { h.resume(); }
Maybe resumes_itself(long n) {
  co_await Unless<go_on>{n > 0};
  co_return n;
}

[[gnu::noinline]] static void go_on_from(Maybe::promise_type &promise) {
  Handle::from_promise(promise).resume();
}
static void pass_promise(Handle h) { go_on_from(h.promise()); }
Maybe passes_promise(long n) {
  co_await Unless<pass_promise>{n > 0};
  co_return n;
}

static void publish(Handle h) {
  published = static_cast<void *>(&h.promise().result);
}
Maybe stores_member(long n) {
  co_await Unless<publish>{n > 0};
  co_return n;
}

int main() {
  EXPECT(early_return(opaque(3)).value, 3, 0);
  EXPECT(early_return(opaque(-3)).value, -1, 0);
  CHECK(destroyed == 2, "%d locals destroyed", destroyed);
  CHECK(resumes_itself(opaque(-3)).value == -3, "not resumed");
  CHECK(passes_promise(opaque(-3)).value == -3, "not resumed");
  const Maybe later = stores_member(opaque(-3));
  go_on_from(*static_cast<Maybe::promise_type *>(published));
  CHECK(later.value == -3, "not resumed");
}
