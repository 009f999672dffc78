// A generator that needs no standard header, so that it compiles for any
// target.
#pragma once

using size_t = decltype(sizeof 0);

// NOLINTBEGIN(bugprone-std-namespace-modification)
namespace std {
template <class Result, class...> struct coroutine_traits {
  using promise_type = typename Result::promise_type;
};
template <class Promise = void> struct coroutine_handle {
  void *frame;
  static coroutine_handle from_address(void *address) noexcept {
    return {address};
  }
  void *address() const noexcept { return frame; }
  template <class Other> operator coroutine_handle<Other>() const noexcept {
    return {frame};
  }
};
} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)

struct SuspendAlways {
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<>) noexcept {}
  void await_resume() noexcept {}
};

struct Generator {
  struct promise_type {
    int value;
    Generator get_return_object() {
      return Generator(
          __builtin_coro_promise(this, alignof(promise_type), true));
    }
    SuspendAlways initial_suspend() noexcept { return {}; }
    SuspendAlways final_suspend() noexcept { return {}; }
    SuspendAlways yield_value(int next_value) noexcept {
      value = next_value;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
  };

  explicit Generator(void *frame) : frame(frame) {}
  Generator(const Generator &) = delete;
  ~Generator() { __builtin_coro_destroy(frame); }

  bool compute_next_value() {
    __builtin_coro_resume(frame);
    return !__builtin_coro_done(frame);
  }
  int get_value() const {
    void *promise = __builtin_coro_promise(frame, alignof(promise_type), false);
    return static_cast<promise_type *>(promise)->value;
  }

  void *frame;
};
