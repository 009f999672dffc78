// A lazy task: starts when awaited and resumes its awaiter by symmetric
// transfer.
#pragma once
#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

#if defined(ANNOTATED) && __has_cpp_attribute(clang::coro_await_elidable)
#define AWAIT_ELIDABLE [[clang::coro_await_elidable]]
#else
#define AWAIT_ELIDABLE
#endif

template <class T> struct task_result {
  std::optional<T> value;
  template <class U = T> void return_value(U &&result) {
    value.emplace(std::forward<U>(result));
  }
  T take() { return std::move(*value); }
};

template <> struct task_result<void> {
  void return_void() noexcept {}
  void take() noexcept {}
};

template <class T = void> class AWAIT_ELIDABLE task {
public:
  struct promise_type;
  using handle = std::coroutine_handle<promise_type>;

  struct final_awaiter {
    bool await_ready() const noexcept { return false; }
    std::coroutine_handle<> await_suspend(handle self) noexcept {
      return self.promise().continuation;
    }
    void await_resume() const noexcept {}
  };

  struct promise_type : task_result<T> {
    std::coroutine_handle<> continuation;
    std::exception_ptr error;

    task get_return_object() noexcept {
      return task{handle::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    final_awaiter final_suspend() noexcept { return {}; }
    void unhandled_exception() noexcept { error = std::current_exception(); }
  };

  struct awaiter {
    handle child;

    bool await_ready() const noexcept { return child.done(); }
    std::coroutine_handle<>
    await_suspend(std::coroutine_handle<> parent) noexcept {
      child.promise().continuation = parent;
      return child;
    }
    T await_resume() {
      if (child.promise().error)
        std::rethrow_exception(child.promise().error);
      return child.promise().take();
    }
  };

  task(task &&other) noexcept
      : coroutine_(std::exchange(other.coroutine_, {})) {}
  ~task() {
    if (coroutine_)
      coroutine_.destroy();
  }

  awaiter operator co_await() const noexcept { return {coroutine_}; }

private:
  explicit task(handle coroutine) noexcept : coroutine_(coroutine) {}
  handle coroutine_;
};
