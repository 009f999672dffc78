// A parent that has transferred to its child is suspended. An exception that
// leaves the child's unhandled_exception goes to whoever called resume(): it
// enters no handler of the parent and destroys none of its locals, also when
// the child's code was merged into it.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "../support/test_support.h"

struct Task : MovableTask<Task, PlainFrame, OnException::rethrow> {
  using MovableTask::MovableTask;
};

static int alive;
struct Token {
  Token() noexcept { ++alive; }
  Token(const Token &) noexcept { ++alive; }
  ~Token() { --alive; }
};

static int caught_in_parent;
static Task child(long n) {
  Token t;
  if (n == 2)
    throw 5;
  co_return n;
}
static Task parent(long rounds) {
  Token t;
  long sum = 0;
  for (long i = 0; i < rounds; ++i) {
    try {
      Token inner;
      sum += co_await child(i);
    } catch (...) {
      ++caught_in_parent;
    }
  }
  co_return sum;
}

int main() {
  volatile long rounds = 4;
  {
    Task root = parent(rounds);
    int caught = 0;
    try {
      root.h.resume();
    } catch (int v) {
      caught = v;
    }
    CHECK(caught == 5 && caught_in_parent == 0,
          "the suspended parent caught its child's exception");
    CHECK(!root.h.done() && alive == 2,
          "the parent was unwound: %d objects alive, expected 2", alive);
  }
  CHECK(alive == 0, "%d objects alive after destroy()", alive);
}
