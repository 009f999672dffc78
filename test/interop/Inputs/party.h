// What the objects of different compilers share: types, and inline coroutines
// of which the linker keeps any one copy.
#pragma once

#include "../../support/test_support.h"

struct Task : MovableTask<Task, CountedFrame> {
  using MovableTask::MovableTask;
};
using Numbers = BasicSteps<Yielding<CountedFrame>>;

inline int tokens_alive;
struct Token {
  Token() noexcept { ++tokens_alive; }
  Token(const Token &) = delete;
  ~Token() { --tokens_alive; }
};

inline std::coroutine_handle<> parked;
struct Park : std::suspend_always {
  void await_suspend(std::coroutine_handle<> h) const noexcept { parked = h; }
};

// Fermata and stock lay this frame out differently, so one compiler's ramp or
// frame size with another's resume function gives a wrong sum.
inline Task shared_leaf(long n) {
  Token token;
  long sum = 0;
  {
    volatile long wide[8] = {n, 0, 0, 0, 0, 0, 0, n};
    co_await Park{};
    sum += wide[0] + wide[7];
  }
  volatile long narrow[2] = {n, sum};
  co_await Park{};
  co_return narrow[0] + narrow[1];
}

// Returns 9 * n + 3.
inline Task shared_parent(long n) {
  long sum = 0;
  for (long i = 0; i < 2; ++i)
    sum += co_await shared_leaf(n + i);
  co_return sum + co_await shared_leaf(n);
}

// One compiler's coroutines, and its code for driving those of others.
struct Party {
  const char *name;
  Numbers (*squares)(long count);
  Task (*compute)(long n);
  Task (*await_twice)(Task (*child)(long), long n);
  long (*sum_first)(Numbers numbers, long most);
  long (*run)(Task task, int most_resumes);
};
