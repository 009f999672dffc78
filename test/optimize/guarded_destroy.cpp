// An elided child whose handle has passed through a callee is destroyed by a
// direct call under a guard. A frame that has taken its place is not.
//
// RUN: %fermata_cxx -O2 -Rpass=fermata %s -o %t 2> %t.remarks && %t
// RUN: FileCheck %s < %t.remarks
// RUN: %fermata_cxx -Os -Rpass=fermata %s -o %t 2> %t.remarks && %t
// RUN: not grep 'if the handle is its own' %t.remarks

#include "../support/test_support.h"
#include <initializer_list>

static int alive;
struct Counted {
  Counted() { ++alive; }
  Counted(Counted &&) noexcept { ++alive; }
  ~Counted() { --alive; }
};

struct Owner {
  struct promise_type {
    Owner get_return_object() {
      return Owner(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  explicit Owner(std::coroutine_handle<> handle) : handle(handle) {}
  Owner(Owner &&other) noexcept : handle(std::exchange(other.handle, {})) {}
  ~Owner() {
    if (handle)
      handle.destroy();
  }
  std::coroutine_handle<> handle;
};

static Owner child(Counted) { co_return; }
static Owner wrapper(Owner, Counted) { co_await std::suspend_always{}; }

static volatile int calls;
[[gnu::noinline]] static void pass(Owner &from, Owner &to) noexcept {
  calls = calls + 1;
  to.handle = std::exchange(from.handle, {});
}

// CHECK: remark: destroys 'child(Counted)' directly, if the handle is its own
static Owner parent() {
  Owner kept(nullptr);
  Owner made = child({});
  pass(made, kept);
  co_await std::suspend_always{};
}

static Owner parent_of_two() {
  Owner kept(nullptr);
  Owner made = wrapper(child({}), {});
  pass(made, kept);
  co_await std::suspend_always{};
}

int main() {
  for (Owner (*volatile make)() : {parent, parent_of_two}) {
    Owner root = make();
    CHECK(alive > 0, "a child ended early");
    root.handle.resume();
    CHECK(alive == 0, "%d parameters leak", alive);
  }
}
