// Checks, frame allocators and small coroutine types for the test programs.
#pragma once

#include <atomic>
#include <coroutine>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

#define CHECK(ok, ...)                                                         \
  ((ok) ? (void)0                                                              \
        : (std::printf("FAIL: " __VA_ARGS__), std::puts(""),                   \
           std::fflush(stdout), std::_Exit(1)))

// Bases for a promise, which choose where its frame comes from.

struct PlainFrame {};

inline int allocations, releases;
inline std::size_t last_size;
struct CountedFrame {
  static void *operator new(std::size_t size) {
    ++allocations;
    last_size = size;
    void *p = std::malloc(size);
    if (!p)
      std::abort();
    return p;
  }
  static void operator delete(void *p) {
    ++releases;
    std::free(p);
  }
};

// Each frame has pages of its own, which become inaccessible when it is freed.
inline std::atomic<int> frames_alive;
struct GuardedFrame {
  static void on_fault(int) {
    static const char text[] =
        "FAIL: memory fault (a freed frame is inaccessible here)\n";
    _exit(write(1, text, sizeof text - 1) < 0 ? 2 : 1);
  }
  [[gnu::noinline]] static void *operator new(std::size_t size) {
    signal(SIGSEGV, on_fault);
    void *p = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(p != MAP_FAILED, "mmap failed");
    ++frames_alive;
    return p;
  }
  [[gnu::noinline]] static void operator delete(void *p, std::size_t size) {
    CHECK(mprotect(p, size, PROT_NONE) == 0,
          "operator delete got a pointer that operator new never returned");
    --frames_alive;
  }
};

// Adds co_yield to any of the bases above.
template <class Frame = PlainFrame> struct Yielding : Frame {
  long value = 0;
  std::suspend_always yield_value(long v) noexcept {
    value = v;
    return {};
  }
};

// A coroutine that its owner steps by hand.
template <class Base = PlainFrame, class Initial = std::suspend_always>
struct BasicSteps {
  struct promise_type : Base {
    BasicSteps get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    Initial initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  std::coroutine_handle<promise_type> h;
};

// Publishing the frame keeps it on the heap, so that its size is seen.
inline void *volatile published;
template <class Base, class Initial> void finish(BasicSteps<Base, Initial> s) {
  published = s.h.address();
  while (!s.h.done())
    s.h.resume();
  s.h.destroy();
}

// Ruins whatever the functions that have returned left on the stack.
[[gnu::noinline]] inline void overwrite_stack() {
  volatile char junk[4096];
  for (auto &c : junk)
    c = 0x5a;
}

// Resumes the coroutine on a new thread and waits until it suspends again.
inline void resume_elsewhere(std::coroutine_handle<> h) {
  pthread_t thread;
  auto body = [](void *frame) -> void * {
    std::coroutine_handle<>::from_address(frame).resume();
    return nullptr;
  };
  CHECK(pthread_create(&thread, nullptr, body, h.address()) == 0, "no thread");
  pthread_join(thread, nullptr);
}

enum class OnException { abort, rethrow };

// A lazy task that continues its awaiter by symmetric transfer, less the
// ownership of its frame. Task is the derived class, which may have attributes.
template <class Task, class Frame, OnException on_exception> struct LazyTask {
  struct promise_type : Frame {
    std::coroutine_handle<> next = std::noop_coroutine();
    long value = 0;
    struct Last : std::suspend_always {
      std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> h) noexcept {
        return h.promise().next;
      }
    };
    Task get_return_object() {
      return Task(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_value(long v) noexcept { value = v; }
    void unhandled_exception() noexcept(on_exception == OnException::abort) {
#ifdef __cpp_exceptions
      if constexpr (on_exception == OnException::rethrow)
        throw;
#endif
      std::abort();
    }
  };
  using Handle = std::coroutine_handle<promise_type>;

  Handle h;
  bool await_ready() noexcept { return false; }
  std::coroutine_handle<>
  await_suspend(std::coroutine_handle<> waiter) noexcept {
    h.promise().next = waiter;
    return h;
  }
  long await_resume() noexcept { return h.promise().value; }
};

// Cannot be moved, so its destructor always destroys the frame.
template <class Task, class Frame = PlainFrame>
struct PinnedTask : LazyTask<Task, Frame, OnException::abort> {
  explicit PinnedTask(typename PinnedTask::Handle handle) { this->h = handle; }
  PinnedTask(const PinnedTask &) = delete;
  ~PinnedTask() { this->h.destroy(); }
};

template <class Task, class Frame = PlainFrame,
          OnException on_exception = OnException::abort>
struct MovableTask : LazyTask<Task, Frame, on_exception> {
  explicit MovableTask(typename MovableTask::Handle handle) {
    this->h = handle;
  }
  MovableTask(MovableTask &&other) noexcept {
    this->h = std::exchange(other.h, {});
  }
  ~MovableTask() {
    if (this->h)
      this->h.destroy();
  }
};
