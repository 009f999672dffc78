// Generators that can nest. The outermost promise names the coroutine to
// resume.
#ifndef FUZZ_NESTED_H
#define FUZZ_NESTED_H

#include "promise.h"

// The ways in which a promise keeps the address of a frame.
struct AsPointer {
  void *Address;
  void set(void *Frame) noexcept { Address = Frame; }
  void *get() const noexcept { return Address; }
};

// NOLINTBEGIN(performance-no-int-to-ptr)
template <u64 Mask> struct AsInteger {
  u64 Bits;
  void set(void *Frame) noexcept { Bits = reinterpret_cast<u64>(Frame) ^ Mask; }
  void *get() const noexcept { return reinterpret_cast<void *>(Bits ^ Mask); }
};
// NOLINTEND(performance-no-int-to-ptr)

/// With Transfers, a child that ends goes on with its parent. Otherwise the
/// iterator does that for it.
template <class Slot, class Errors, bool Transfers> struct NestablePromise;

template <class Slot, class Errors, bool Transfers>
struct Nestable : Owner<NestablePromise<Slot, Errors, Transfers>, true> {
  using promise_type = NestablePromise<Slot, Errors, Transfers>;
  using Owner<promise_type, true>::Owner;
  using Owner<promise_type, true>::H;

  struct Iterator {
    promise_type *Root;
    /// Null at the end.
    Iterator &operator++() {
      Root->pull();
      if (Root->handle().done()) {
        promise_type *Ended = Root;
        Root = nullptr;
        Ended->check();
      }
      return *this;
    }
    u64 operator*() const noexcept { return *Root->Value; }
    bool operator==(std::nullptr_t) const noexcept { return !Root; }
  };
  Iterator begin() const { return ++Iterator{&H.promise()}; }
  std::nullptr_t end() const noexcept { return nullptr; }

  /// Lets the unstarted Guest yield all its values before this one goes on.
  void interrupt(const Nestable &Guest) const noexcept {
    H.promise().enter(Guest.H.promise());
  }
  [[gnu::noinline]] void interruptFar(const Nestable &Guest) const noexcept {
    interrupt(Guest);
  }
};

template <class Slot, class Errors, bool Transfers>
struct NestablePromise : Errors {
  using Handle = std::coroutine_handle<NestablePromise>;
  using Generator = Nestable<Slot, Errors, Transfers>;

  Slot Innermost;
  NestablePromise *Root = this, *Parent = nullptr;
  const u64 *Value = nullptr;

  Handle handle() noexcept { return Handle::from_promise(*this); }
  Handle innermost() const noexcept {
    return Handle::from_address(Innermost.get());
  }
  void enter(NestablePromise &Child) noexcept {
    Child.Root = this;
    Child.Parent = &innermost().promise();
    Innermost.set(Child.handle().address());
  }
  Handle leave() noexcept {
    Innermost.set(innermost().promise().Parent->handle().address());
    return innermost();
  }
  void pull() {
    Value = nullptr;
    innermost().resume();
    while (!Transfers && !Value && !handle().done())
      (innermost().done() ? leave() : innermost()).resume();
  }

  Generator get_return_object() noexcept {
    Innermost.set(handle().address());
    return Generator(*this);
  }
  std::suspend_always initial_suspend() const noexcept { return {}; }
  struct Last : std::suspend_always {
    auto await_suspend(Handle Self) const noexcept {
      if constexpr (Transfers)
        return Self.promise().Parent
                   ? std::coroutine_handle<>(Self.promise().Root->leave())
                   : std::noop_coroutine();
    }
  };
  Last final_suspend() const noexcept { return {}; }

  std::suspend_always yield_value(const u64 &Yielded) noexcept {
    Root->Value = &Yielded;
    return {};
  }
  struct Descend : std::suspend_always {
    NestablePromise *Child;
    auto await_suspend(Handle Self) const noexcept {
      Self.promise().Root->enter(*Child);
      if constexpr (Transfers)
        return Child->handle();
    }
    void await_resume() const { Child->check(); }
  };
  Descend yield_value(const Generator &Child) noexcept {
    return {{}, &Child.H.promise()};
  }
  void return_void() const noexcept {}
};

#endif
