// A synchronous generator, usable in a range-based for loop.
#pragma once
#include <coroutine>
#include <exception>
#include <iterator>
#include <memory>
#include <utility>

template <class T> class generator {
public:
  struct promise_type {
    const T *current = nullptr;
    std::exception_ptr error;

    generator get_return_object() noexcept {
      return generator{handle::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(const T &value) noexcept {
      current = std::addressof(value);
      return {};
    }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { error = std::current_exception(); }
  };
  using handle = std::coroutine_handle<promise_type>;

  struct iterator {
    handle coroutine;

    const T &operator*() const noexcept { return *coroutine.promise().current; }
    bool operator==(std::default_sentinel_t) const noexcept {
      return coroutine.done();
    }
    iterator &operator++() {
      coroutine.resume();
      if (coroutine.done() && coroutine.promise().error)
        std::rethrow_exception(coroutine.promise().error);
      return *this;
    }
  };

  generator(generator &&other) noexcept
      : coroutine_(std::exchange(other.coroutine_, {})) {}
  ~generator() {
    if (coroutine_)
      coroutine_.destroy();
  }

  iterator begin() { return ++iterator{coroutine_}; }
  std::default_sentinel_t end() const noexcept { return {}; }

private:
  explicit generator(handle coroutine) noexcept : coroutine_(coroutine) {}
  handle coroutine_;
};
