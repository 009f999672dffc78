// The coroutine types of programs from storage/. The first argument of each
// coroutine is its Id, which is unique if an address escapes from it.
#ifndef FUZZ_JOBS_H
#define FUZZ_JOBS_H

#include "allocators.h"
#include "channels.h"

#include <coroutine>

/// True while the address that escaped from coroutine Id may be used.
inline bool IsPublished[MaxCoroutineCount];

template <class Channel> void publish(int Id, void *Address) noexcept {
  Channel::store(Id, Address);
  IsPublished[Id] = true;
}

/// A coroutine that a final suspend can transfer to, or null.
inline void *Listener;

enum class Final { Suspend, TransferToParent, TransferToListener, Destroy };
enum class Ownership { Raw, Inline, OutOfLine };

struct JobOptions {
  bool IsEager = false;
  Final AtEnd = Final::Suspend;
  Ownership Owner = Ownership::Raw;
};

template <class Promise> struct RawJob {
  std::coroutine_handle<Promise> Handle;

  bool isLive() const noexcept { return !Handle.done(); }
  u64 getValue() const noexcept { return Handle.promise().Value; }
  void step() const noexcept(!Promise::MayThrowOnResume) {
    if (isLive())
      Handle.resume();
  }
  void destroy() const noexcept { Handle.destroy(); }
  [[gnu::noinline]] void destroyOutOfLine() const noexcept { destroy(); }

  // Only for Final::TransferToParent.
  bool await_ready() const noexcept { return !isLive(); }
  auto await_suspend(std::coroutine_handle<> Parent) const noexcept {
    Handle.promise().Parent = Parent;
    return Handle;
  }
  void await_resume() const noexcept {}
};

template <class Promise, Ownership Owner> struct Job : RawJob<Promise> {
  explicit Job(std::coroutine_handle<Promise> Handle) noexcept
      : RawJob<Promise>{Handle} {}
  Job(Job &&Other) noexcept : RawJob<Promise>(Other) { Other.Handle = nullptr; }
  ~Job()
    requires(Owner == Ownership::Raw)
  = default;
  ~Job()
    requires(Owner == Ownership::Inline)
  {
    if (this->Handle)
      this->destroy();
  }
  [[gnu::noinline]] ~Job()
    requires(Owner == Ownership::OutOfLine)
  {
    if (this->Handle)
      this->destroy();
  }
};

/// The promise's constructor publishes the handle, unless Channel is void.
template <JobOptions Options, class Heap, class Channel = void>
struct JobPromise : Heap {
  using Handle = std::coroutine_handle<JobPromise>;
  using Result = Job<JobPromise, Options.Owner>;
  static constexpr bool MayThrowOnResume =
      Options.AtEnd == Final::TransferToListener;

  struct Initial : std::suspend_always {
    bool await_ready() const noexcept { return Options.IsEager; }
  };
  struct Yield : std::suspend_always {
    auto await_suspend(Handle Self) const noexcept {
      if constexpr (Options.AtEnd == Final::TransferToParent) {
        // Resetting Parent lets any other code resume the coroutine next.
        std::coroutine_handle<> Next = Self.promise().Parent;
        Self.promise().Parent = std::noop_coroutine();
        return Next;
      }
    }
  };
  struct End : Yield {
    bool await_ready() const noexcept {
      return Options.AtEnd == Final::Destroy;
    }
    auto await_suspend(Handle Self) const noexcept {
      if constexpr (Options.AtEnd == Final::TransferToListener)
        return Listener ? std::coroutine_handle<>::from_address(Listener)
                        : std::noop_coroutine();
      else
        return Yield::await_suspend(Self);
    }
  };
  /// Suspends like Yield, and publishes the handle or the promise.
  template <class Route, bool IsPromise> struct Publish : Yield {
    auto await_suspend(Handle Self) const noexcept {
      publish<Route>(Self.promise().Id,
                     IsPromise ? &Self.promise() : Self.address());
      return Yield::await_suspend(Self);
    }
  };

  int Id;
  u64 Value = 0;
  u64 *YieldedAddress = nullptr;
  std::coroutine_handle<> Parent = std::noop_coroutine();

  explicit JobPromise(int Id, auto &...) noexcept : Id(Id) {
    if constexpr (!__is_void(Channel))
      publish<Channel>(Id, Handle::from_promise(*this).address());
  }
  ~JobPromise() { IsPublished[Id] = false; }

  Result get_return_object() noexcept {
    return Result(Handle::from_promise(*this));
  }
  Initial initial_suspend() const noexcept { return {}; }
  End final_suspend() const noexcept { return {}; }
  Yield yield_value(u64 Yielded) noexcept {
    Value = Yielded;
    return {};
  }
  Yield yield_value(u64 *Address) noexcept {
    YieldedAddress = Address;
    return {};
  }
  void return_value(u64 Returned) noexcept { Value = Returned; }
  void unhandled_exception() noexcept { fail("unexpected exception"); }
};

template <class Promise, Ownership Owner, class... Arguments>
struct std::coroutine_traits<Job<Promise, Owner>, Arguments...> {
  using promise_type = Promise;
};

/// Publishes an address from the frame of coroutine ParentId.
template <class Channel>
JobPromise<JobOptions{.Owner = Ownership::Inline}, GlobalHeap>::Result
    publishFromChild(int, int ParentId, void *Address) {
  publish<Channel>(ParentId, Address);
  co_return 0;
}

#endif
