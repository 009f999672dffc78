// The one header of a program from storage/, which the fuzzer precompiles.
#ifndef FUZZ_STORAGE_H
#define FUZZ_STORAGE_H

#include "contexts.h"
#include "jobs.h"

#include <cassert>
#include <cstdlib>
#include <exception>
#include <pthread.h>

inline std::jmp_buf JumpTarget;

/// Shows in the trace whether its destructor ran.
struct Guard {
  u64 Value;
  ~Guard() { mix(Value); }
};

/// Contains one frame, which release() frees without destroying it.
struct Arena {
  void *Block;
  void *allocate(u64 Size) noexcept { return Block = poolAllocate(Size); }
  void release() noexcept {
    // Elision and the frame cache may bypass allocate().
    if (Block)
      poolFree(Block);
    Block = nullptr;
  }
};

inline Arena GlobalArena;

struct GlobalArenaHeap {
  static void *operator new(u64 Size) { return GlobalArena.allocate(Size); }
  static void operator delete(void *) {}
};

struct ArgumentArenaHeap {
  static void *operator new(u64 Size, int, u64, Arena &Source) {
    return Source.allocate(Size);
  }
  // NOLINTNEXTLINE(misc-new-delete-overloads): frames use the usual form.
  static void operator delete(void *) {}
};

[[noreturn, gnu::weak]] inline void failCheck() { fail("a CHECK failed"); }

// Each of these uses the address that escaped from coroutine Id, if still
// valid.
template <class Channel> void useLocal(int Id) {
  if (IsPublished[Id])
    trace(Id, ++*static_cast<u64 *>(Channel::load(Id)));
}

template <class Promise, class Channel, bool IsPromise>
std::coroutine_handle<Promise> loadHandle(int Id) {
  using Handle = std::coroutine_handle<Promise>;
  void *Address = Channel::load(Id);
  return IsPromise ? Handle::from_promise(*static_cast<Promise *>(Address))
                   : Handle::from_address(Address);
}

template <class Promise, class Channel, bool IsPromise>
void useFrame(int Id, int ResumeCount) {
  for (; IsPublished[Id]; --ResumeCount) {
    auto Handle = loadHandle<Promise, Channel, IsPromise>(Id);
    trace(Id, Handle.promise().Value);
    if (!ResumeCount || Handle.done())
      return;
    resumeDeep(Handle.address());
  }
}

template <class Promise, class Channel, bool IsPromise>
void destroyFrame(int Id) {
  if (IsPublished[Id])
    loadHandle<Promise, Channel, IsPromise>(Id).destroy();
}

#if __cpp_exceptions
/// Becomes the Listener during its lifetime, and throws if shouldDiscard().
struct ThrowingListener {
  struct promise_type {
    ThrowingListener get_return_object() noexcept {
      return ThrowingListener(
          std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_always initial_suspend() const noexcept { return {}; }
    std::suspend_always final_suspend() const noexcept { return {}; }
    void return_void() const noexcept {}
    void unhandled_exception() const { throw; }
  };

  static ThrowingListener create() {
    while (!shouldDiscard())
      co_await std::suspend_always();
    Listener = nullptr;
    throw Error(1);
  }

  std::coroutine_handle<> Handle;

  explicit ThrowingListener(std::coroutine_handle<> Handle) noexcept
      : Handle(Handle) {
    Listener = Handle.address();
  }
  ThrowingListener(const ThrowingListener &) = delete;
  ~ThrowingListener() {
    Listener = nullptr;
    Handle.destroy();
  }
};
#endif

#endif
