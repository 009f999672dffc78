// A task, in the shapes that real libraries give it.
#ifndef FUZZ_TASK_H
#define FUZZ_TASK_H

#include "promise.h"

/// How control passes from parent to child and back.
enum Protocol {
  Symmetric, ///< By returning handles.
  Counted,   ///< Likewise, but only the last of a group wakes the parent.
  Nested,    ///< By calling resume() inside await_suspend.
  Flagged,   ///< By a call, with an atomic flag for a child that ends at once.
  Eager      ///< The child starts in its ramp, and returns a handle.
};

/// What the awaiter knows of the task.
enum Access { IsTask, Holds, Owns, Refers };

template <class T, Protocol How, class Heap, class Errors, class Extra>
struct TaskPromise : Heap, Errors {
  static constexpr bool IsEager = How == Eager;
  using Typed = std::coroutine_handle<TaskPromise>;

  Handle Parent = std::noop_coroutine();
  u64 Value = 0;
  int *Pending = nullptr;
  bool Flag = false;
  [[no_unique_address]] Extra More;

  struct Final : std::suspend_always {
    auto await_suspend(Typed H) const noexcept {
      TaskPromise &P = H.promise();
      if constexpr (How == Nested) {
        P.Parent.resume();
      } else if constexpr (How == Flagged) {
        if (__atomic_exchange_n(&P.Flag, true, __ATOMIC_ACQ_REL))
          P.Parent.resume();
      } else if constexpr (How == Counted) {
        return P.Pending && --*P.Pending ? Handle(std::noop_coroutine())
                                         : P.Parent;
      } else {
        return P.Parent;
      }
    }
  };

  T get_return_object() noexcept { return T(*this); }
  auto initial_suspend() const noexcept {
    if constexpr (IsEager)
      return std::suspend_never();
    else
      return std::suspend_always();
  }
  Final final_suspend() const noexcept { return {}; }
  void return_value(u64 Result) noexcept { Value = Result; }

  u64 result() const {
    this->check();
    return Value;
  }
  static auto enter(Typed Child, Handle Parent) noexcept {
    Child.promise().Parent = Parent;
    if constexpr (How == Nested) {
      Child.resume();
    } else if constexpr (How == Flagged) {
      Child.resume();
      return !__atomic_exchange_n(&Child.promise().Flag, true,
                                  __ATOMIC_ACQ_REL);
    } else if constexpr (!IsEager) {
      return Child;
    }
  }
};

/// Holder is a task or a reference to one.
template <class Holder> struct TaskAwaiter {
  Holder Source;
  bool await_ready() const noexcept { return Source.await_ready(); }
  auto await_suspend(Handle Parent) const noexcept {
    return Source.await_suspend(Parent);
  }
  u64 await_resume() const { return Source.await_resume(); }
};

template <class Promise> struct HandleAwaiter {
  std::coroutine_handle<Promise> H;
  bool await_ready() const noexcept { return Promise::IsEager && H.done(); }
  auto await_suspend(Handle Parent) const noexcept {
    return Promise::enter(H, Parent);
  }
  u64 await_resume() const { return H.promise().result(); }
};

template <Protocol How, Access Via, class Heap, class Errors, class Extra,
          bool InlineDestructor>
struct Task
    : Owner<TaskPromise<Task<How, Via, Heap, Errors, Extra, InlineDestructor>,
                        How, Heap, Errors, Extra>,
            InlineDestructor> {
  using Promise = TaskPromise<Task, How, Heap, Errors, Extra>;
  using promise_type = Promise;
  using Owner<Promise, InlineDestructor>::Owner;
  using Owner<Promise, InlineDestructor>::H;

  bool await_ready() const noexcept { return H.done(); }
  auto await_suspend(Handle Parent) const noexcept {
    return Promise::enter(H, Parent);
  }
  u64 await_resume() const { return H.promise().result(); }

  auto operator co_await() const noexcept
    requires(Via == Holds)
  {
    return HandleAwaiter<Promise>{H};
  }
  auto operator co_await() noexcept
    requires(Via == Owns)
  {
    return TaskAwaiter<Task>{moved(*this)};
  }
  auto operator co_await() noexcept
    requires(Via == Refers)
  {
    return TaskAwaiter<Task &>{*this};
  }

  /// Runs the task from outside a coroutine, until it ends or is cut short.
  u64 drive() {
    if (!Promise::IsEager)
      H.resume();
    while (!H.done() && step())
      ;
    return H.done() ? H.promise().result() : 0;
  }
};

/// Runs two counted tasks side by side.
template <class T> struct Both {
  T First, Second;
  int Pending = 3;
  bool await_ready() const noexcept { return false; }
  bool await_suspend(Handle Parent) {
    First.H.promise().Pending = Second.H.promise().Pending = &Pending;
    First.await_suspend(Parent).resume();
    Second.await_suspend(Parent).resume();
    return --Pending;
  }
  u64 await_resume() const {
    u64 Result = First.await_resume();
    return Result * 3 + Second.await_resume();
  }
};

#endif
