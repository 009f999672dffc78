// A generator and a task in the usual style, on the global operator new, which
// is replaced here to count its calls.
#pragma once

#include "test_support.h"
#include <exception>
#include <iterator>
#include <new>

#ifndef LIBRARY_WITHOUT_ALLOCATOR
// NOLINTBEGIN(misc-definitions-in-headers): one file of a test includes these.
[[gnu::noinline]] void *operator new(std::size_t size) {
  return CountedFrame::operator new(size);
}
[[gnu::noinline]] void operator delete(void *p) noexcept {
  CountedFrame::operator delete(p);
}
[[gnu::noinline]] void operator delete(void *p, std::size_t) noexcept {
  CountedFrame::operator delete(p);
}
// NOLINTEND(misc-definitions-in-headers)
#endif

struct Task : MovableTask<Task> {
  using MovableTask::MovableTask;
};

template <class Frame = PlainFrame> struct BasicGenerator {
  struct promise_type : Frame {
    const long *current = nullptr;
    std::exception_ptr error;
    BasicGenerator get_return_object() noexcept {
      return BasicGenerator(Handle::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(const long &v) noexcept {
      current = &v;
      return {};
    }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { error = std::current_exception(); }
  };
  using Handle = std::coroutine_handle<promise_type>;

  struct Iterator {
    Handle h;
    long operator*() const { return *h.promise().current; }
    bool operator==(std::default_sentinel_t) const { return h.done(); }
    Iterator &operator++() {
      h.resume();
      if (h.done() && h.promise().error)
        std::rethrow_exception(h.promise().error);
      return *this;
    }
  };

  explicit BasicGenerator(Handle handle) : h(handle) {}
  BasicGenerator(BasicGenerator &&other) noexcept
      : h(std::exchange(other.h, {})) {}
  ~BasicGenerator() {
    if (h)
      h.destroy();
  }
  Iterator begin() { return ++Iterator{h}; }
  std::default_sentinel_t end() const { return {}; }

  Handle h;
};
using Generator = BasicGenerator<>;

// Suspends until run() finds the handle here.
inline void *volatile parked;
struct Park : std::suspend_always {
  void await_suspend(std::coroutine_handle<> h) const noexcept {
    parked = h.address();
  }
};

// Out of line, so that the task itself stays on the heap.
[[gnu::noinline]] inline long run(Task &task) {
  published = &task;
  for (void *next = task.h.address(); next; next = parked) {
    parked = nullptr;
    std::coroutine_handle<>::from_address(next).resume();
  }
  CHECK(task.h.done(), "the task did not finish");
  return task.h.promise().value;
}
inline long run(Task &&task) { return run(task); }

// A value that the optimizer does not know.
inline long opaque(long value) {
  volatile long copy = value;
  return copy;
}

// Checks the value of an expression, and how often it allocates.
#define EXPECT(expression, wanted, wanted_allocations)                         \
  do {                                                                         \
    asm volatile("" ::: "memory");                                             \
    allocations = releases = 0;                                                \
    asm volatile("" ::: "memory");                                             \
    const long got = (expression);                                             \
    asm volatile("" ::: "memory");                                             \
    CHECK(got == (wanted), #expression " is %ld", got);                        \
    CHECK(allocations == (wanted_allocations) && releases == allocations,      \
          #expression " allocated %d times, and freed %d times", allocations,  \
          releases);                                                           \
  } while (false)
