// The tasks and the data of quiet programs. All is inline and free of calls,
// so that a resume function can become a leaf.
#ifndef FUZZ_CHAIN_H
#define FUZZ_CHAIN_H

#include "promise.h"
#include "scheduler.h"

inline u64 Words[2], Shared;
inline u32 Count;
inline volatile u64 Port;
/// Counts down to a cold branch, which moves if a decrement is repeated.
inline u64 Fuse;

[[gnu::noinline]] inline void resetGlobals() noexcept {
  Sleepers.forgetLeaf();
  Sleepers.Deadlines = nullptr;
  Count = Port = Shared = Words[0] = input();
  Global = Words[1] = input();
  Fuse = input() % 8;
}

[[gnu::noinline]] inline void traceGlobals() noexcept {
  trace(0, Global + 3 * Words[0] + 5 * Words[1] + 7 * Shared + 11ul * Count +
               13 * Port + 17 * Fuse);
}

/// Marks the checksum once, wherever it was moved to.
struct Token {
  u64 Value;
  bool Owns = true;
  explicit Token(u64 Value) noexcept : Value(Value) {}
  Token(Token &&Other) noexcept : Value(Other.Value) { Other.Owns = false; }
  ~Token() {
    if (Owns)
      Checksum = Checksum * 7 + Value;
  }
};

/// Passed in a register, and destroyed by the callee.
struct [[clang::trivial_abi]] Light {
  u64 Value;
  ~Light() { Checksum += Value; }
};

template <class Result> struct Returns {
  Result Value = 0;
  void return_value(u64 Given) noexcept { Value = Result(Given); }
  u64 value() const noexcept { return Value; }
};

template <> struct Returns<void> {
  void return_void() const noexcept {}
  u64 value() const noexcept { return 0; }
};

/// `co_yield OwnTally{}` gives a coroutine a field of its promise.
struct OwnTally : std::suspend_never {
  u64 *Field;
  u64 &await_resume() const noexcept { return *Field; }
};

/// What a task checks that it need not.
enum Caution { Trusting, ChecksReady, ChecksDone, ChecksParent };

template <class T, class Result, Caution Checks, class Errors>
struct LinkPromise : Returns<Result>, Errors {
  Handle Parent = Checks == ChecksParent ? Handle() : std::noop_coroutine();
  u64 Tally = 0;

  struct Final : std::suspend_always {
    Handle await_suspend(std::coroutine_handle<LinkPromise> H) const noexcept {
      return H.promise().next();
    }
  };

  T get_return_object() noexcept { return T(*this); }
  std::suspend_always initial_suspend() const noexcept { return {}; }
  Final final_suspend() const noexcept { return {}; }
  OwnTally yield_value(OwnTally) noexcept { return {{}, &Tally}; }
  Handle next() const noexcept {
    return Checks == ChecksParent && !Parent ? std::noop_coroutine() : Parent;
  }
  u64 result(bool Done) {
    if (Checks == ChecksDone && !Done) [[unlikely]]
      return ++Tally;
    this->check();
    return this->value() + Tally;
  }
};

/// A lazy task with symmetric transfer.
template <class Result, Caution Checks, class Errors>
struct Link
    : Owner<LinkPromise<Link<Result, Checks, Errors>, Result, Checks, Errors>,
            true> {
  using promise_type = LinkPromise<Link, Result, Checks, Errors>;
  using Owner<promise_type, true>::Owner;
  using Owner<promise_type, true>::H;

  bool await_ready() const noexcept {
    return Checks == ChecksReady && H.done();
  }
  Handle await_suspend(Handle Parent) const noexcept {
    H.promise().Parent = Parent;
    return H;
  }
  u64 await_resume() const { return H.promise().result(H.done()); }

  /// Runs the chain below this task, until it ends or is cut short.
  u64 drive() const {
    H.resume();
    while (!H.done() && !cut()) {
      traceGlobals();
      resumeDeep(Sleepers.wake(H.address()));
    }
    return await_resume();
  }
};

#endif
