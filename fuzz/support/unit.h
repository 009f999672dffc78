// The return types of the programs from surroundings/. Whoever holds a Unit
// runs its coroutine one step at a time, by a call or by a transfer.
#ifndef FUZZ_UNIT_H
#define FUZZ_UNIT_H

#include "allocators.h"
#include "opaque.h"

#include <coroutine>
#include <new>
#include <type_traits>

enum class Conversion { None, ByReference, ByValue };

struct Style {
  bool Eager = false;
  /// Has no owner, and frees itself at its end.
  bool Detached = false;
  /// A yield and the end transfer to whoever asked for the step.
  bool Transfers = false;
  bool Rethrows = false;
  /// Is destroyed only before its start or after its end.
  bool CompleteOnly = false;
  Conversion Converts = Conversion::None;
};

/// A base that keeps a Unit from being passed in registers.
struct InMemory {
  InMemory() = default;
  InMemory(InMemory &&) noexcept {}
  InMemory &operator=(InMemory &&) = default;
};

/// What get_return_object() gives where the result is converted.
struct Draft : InMemory {
  void *Frame;
  u64 Filler[3] = {~0ul, ~0ul, ~0ul};
  explicit Draft(void *Frame) noexcept : Frame(Frame) {}
};

template <bool Suspends> struct SuspendIf : std::suspend_always {
  bool await_ready() const noexcept { return !Suspends; }
};

struct TransferToNext : std::suspend_always {
  template <class Promise>
  std::coroutine_handle<>
  await_suspend(std::coroutine_handle<Promise> H) const noexcept {
    return H.promise().Next;
  }
};

/// Tells apart the element types of lent arrays.
template <class T>
inline constexpr int ElementTag = sizeof(T) + std::is_floating_point_v<T>;

template <class Result, class Heap> struct AllocatedFrom : Heap {};
template <class Result> struct AllocatedFrom<Result, NullHeap> : NullHeap {
  static Result get_return_object_on_allocation_failure() noexcept {
    return {};
  }
};

template <class Result, class Heap, Style S>
struct UnitPromise : AllocatedFrom<Result, Heap> {
  using Pause =
      std::conditional_t<S.Transfers, TransferToNext, SuspendIf<!S.Detached>>;

  std::coroutine_handle<> Next = std::noop_coroutine();
  u64 Value = 0;
  void *Lent = nullptr;
  int LentTag = 0;

  auto get_return_object() noexcept {
    auto H = std::coroutine_handle<UnitPromise>::from_promise(*this);
    if constexpr (S.Detached)
      return Result();
    else if constexpr (S.Converts == Conversion::None)
      return Result(H);
    else
      return Draft(H.address());
  }
  SuspendIf<!S.Eager> initial_suspend() const noexcept { return {}; }
  Pause final_suspend() const noexcept { return {}; }
  Pause yield_value(u64 Yielded) noexcept {
    Value = Yielded;
    return {};
  }
  template <class T> Pause yield_value(T *Array) noexcept {
    Lent = Array;
    LentTag = ElementTag<T>;
    return {};
  }
  void return_void() noexcept { ++Value; }
  void unhandled_exception() noexcept(!S.Rethrows) {
    Value = 99;
#if __cpp_exceptions
    if constexpr (S.Rethrows)
      throw;
#endif
  }
};

template <class Result, class Heap, Style S>
struct [[clang::trivial_abi]] Unit {
  using promise_type = UnitPromise<Result, Heap, S>;
  using Handle = std::coroutine_handle<promise_type>;

  /// Holds a coroutine that outlives its first owner.
  static inline void *Parked;
  Handle H;

  Unit() = default;
  explicit Unit(Handle H) noexcept : H(H) {}
  Unit(Draft From)
    requires(S.Converts == Conversion::ByValue)
      : H(Handle::from_address(From.Frame)) {
    inspect(&From);
  }
  Unit(const Draft &From)
    requires(S.Converts == Conversion::ByReference)
      : H(Handle::from_address(From.Frame)) {
    inspect(&From);
  }
  Unit(Unit &&Other) noexcept : H(Other.release()) {}
  Unit &operator=(Unit &&Other) noexcept {
    Unit Taken(Other.release());
    swap(Taken);
    return *this;
  }
  ~Unit() {
    if (H)
      H.destroy();
  }

  Handle release() noexcept {
    Handle Mine = H;
    H = nullptr;
    return Mine;
  }
  void reset() noexcept { Unit Dying(release()); }
  void swap(Unit &Other) noexcept {
    Handle Mine = H;
    H = Other.H;
    Other.H = Mine;
  }

  bool live() const noexcept { return H && !H.done(); }
  u64 value() const noexcept { return H ? H.promise().Value : 0; }
  /// Null unless the last step ended by lending an array of T.
  template <class T> T *borrow() const noexcept {
    bool Lends = live() && H.promise().LentTag == ElementTag<T>;
    return Lends ? static_cast<T *>(H.promise().Lent) : nullptr;
  }

  Handle prepareStep(std::coroutine_handle<> Next) const noexcept {
    if constexpr (S.Transfers)
      H.promise().Next = Next;
    H.promise().LentTag = 0;
    return H;
  }
  void step(std::coroutine_handle<> Next = std::noop_coroutine()) const {
    if (live())
      prepareStep(Next).resume();
    if constexpr (S.CompleteOnly)
      while (live())
        H.resume();
  }
  bool await_ready() const noexcept { return !live(); }
  Handle await_suspend(std::coroutine_handle<> Parent) const noexcept {
    return prepareStep(Parent);
  }
  void await_resume() const noexcept {}

  static Result unpark() noexcept {
    void *Frame = Parked;
    Parked = nullptr;
    return Result(Handle::from_address(Frame));
  }
  void park() noexcept {
    Result Displaced = unpark();
    Parked = release().address();
  }
  void parkInAssembly() noexcept {
    Result Displaced = unpark();
    storeInAssembly(&Parked, release().address());
  }
  /// The optimizer may remove the allocation from one copy of this function.
  [[gnu::noinline]] void parkIfMemoryIsShort() noexcept {
    if (char *Spare = new (std::nothrow) char)
      delete Spare;
    else
      park();
  }
  static void stepParked(u64) {
    Result Survivor = unpark();
    for (int I = 0; I < 3; ++I) {
      Survivor.step();
      mix(Survivor.value());
    }
  }
};

#endif
