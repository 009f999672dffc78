// Generators. The consumer may write through value(), which with ByPointer
// reaches the generator's own local.
#ifndef FUZZ_GENERATOR_H
#define FUZZ_GENERATOR_H

#include "promise.h"

template <class T, bool IsAsync, bool ByPointer, class Heap, class Errors,
          class Extra>
struct GeneratorPromise : Heap, Errors {
  static constexpr bool IsEager = false;

  u64 Copy = 0;
  u64 *Current = nullptr;
  Handle Consumer = std::noop_coroutine();
  [[no_unique_address]] Extra More;

  struct Transfer : std::suspend_always {
    Handle
    await_suspend(std::coroutine_handle<GeneratorPromise> H) const noexcept {
      return H.promise().Consumer;
    }
  };

  T get_return_object() noexcept { return T(*this); }
  std::suspend_always initial_suspend() const noexcept { return {}; }
  auto final_suspend() const noexcept {
    if constexpr (IsAsync)
      return Transfer();
    else
      return std::suspend_always();
  }
  auto yield_value(u64 &Value) noexcept {
    if constexpr (ByPointer || IsAsync)
      Current = ByPointer ? &Value : &Copy;
    if constexpr (!ByPointer)
      Copy = Value;
    return final_suspend();
  }
  auto yield_value(u64 &&Value) noexcept { return yield_value(Value); }
  void return_void() const noexcept {}
};

template <bool IsAsync, bool ByPointer, class Heap, class Errors, class Extra,
          bool InlineDestructor>
struct Generator
    : Owner<GeneratorPromise<Generator<IsAsync, ByPointer, Heap, Errors, Extra,
                                       InlineDestructor>,
                             IsAsync, ByPointer, Heap, Errors, Extra>,
            InlineDestructor> {
  using promise_type =
      GeneratorPromise<Generator, IsAsync, ByPointer, Heap, Errors, Extra>;
  using Owner<promise_type, InlineDestructor>::Owner;
  using Owner<promise_type, InlineDestructor>::H;

  u64 &value() const noexcept {
    return ByPointer ? *H.promise().Current : H.promise().Copy;
  }
  bool hasValue() const {
    if (!H.done())
      return true;
    H.promise().check();
    return false;
  }

  bool next() const
    requires(!IsAsync)
  {
    H.resume();
    return hasValue();
  }
  bool nextOpaque() const
    requires(!IsAsync)
  {
    resumeDeep(H.address());
    return hasValue();
  }

  struct Iterator {
    std::coroutine_handle<promise_type> H;
    void operator++() const {
      H.resume();
      if (H.done())
        H.promise().check();
    }
    bool operator!=(decltype(nullptr)) const noexcept { return !H.done(); }
    u64 &operator*() const noexcept {
      return ByPointer ? *H.promise().Current : H.promise().Copy;
    }
  };
  Iterator begin() const
    requires(!IsAsync)
  {
    Iterator First{H};
    ++First;
    return First;
  }
  decltype(nullptr) end() const noexcept { return nullptr; }

  struct Next : std::suspend_always {
    const Generator &Source;
    Handle await_suspend(Handle Consumer) const noexcept {
      Source.H.promise().Consumer = Consumer;
      return Source.H;
    }
    bool await_resume() const { return Source.hasValue(); }
  };
  Next next() const noexcept
    requires IsAsync
  {
    return {{}, *this};
  }

  /// Waits for a value from outside a coroutine. False also if cut short.
  bool pull() const
    requires IsAsync
  {
    u64 *&Current = H.promise().Current;
    Current = nullptr;
    H.resume();
    while (!Current && !H.done() && step())
      ;
    return hasValue() && Current;
  }
};

#endif
