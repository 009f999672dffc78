// A generator that can nest: its iterator resumes whichever coroutine the
// outermost promise names as the innermost. Slot is how the promise keeps it.
#pragma once

#include "../../support/test_support.h"

struct AsPointer {
  void *address;
  void set(void *frame) { address = frame; }
  void *get() const { return address; }
};

struct AsInteger {
  std::size_t bits;
  void set(void *frame) { bits = (std::size_t)frame; }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  void *get() const { return (void *)bits; }
};

// No analysis can follow the address through this.
struct InHalves {
  unsigned low, high;
  void set(void *frame) {
    low = (std::size_t)frame;
    high = (std::size_t)frame >> 32;
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  void *get() const { return (void *)((std::size_t)high << 32 | low); }
};

template <class Slot = AsPointer> struct Nesting {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct promise_type {
    Slot innermost;
    Handle outer;
    promise_type *root = this;
    const long *current = nullptr;

    Nesting get_return_object() noexcept {
      innermost.set(Handle::from_promise(*this).address());
      return Nesting(Handle::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    auto final_suspend() noexcept {
      struct Return : std::suspend_always {
        std::coroutine_handle<> await_suspend(Handle self) noexcept {
          promise_type &promise = self.promise();
          if (!promise.outer)
            return std::noop_coroutine();
          promise.root->innermost.set(promise.outer.address());
          return promise.outer;
        }
      };
      return Return{};
    }
    std::suspend_always yield_value(const long &value) noexcept {
      root->current = &value;
      return {};
    }
    auto yield_value(Nesting &&nested) noexcept {
      struct Enter : std::suspend_always {
        Handle child;
        Handle await_suspend(Handle self) noexcept {
          child.promise().outer = self;
          child.promise().root = self.promise().root;
          self.promise().root->innermost.set(child.address());
          return child;
        }
      };
      return Enter{{}, nested.handle};
    }
    void return_void() noexcept {}
    void unhandled_exception() { throw; }
  };

  explicit Nesting(Handle handle) : handle(handle) {}
  Nesting(Nesting &&) = delete;
  ~Nesting() { handle.destroy(); }

  bool advance() {
    Handle::from_address(handle.promise().innermost.get()).resume();
    return !handle.done();
  }
  long value() const { return *handle.promise().current; }

  Handle handle;
};
