// Tasks that need no library, so that they compile for any target. run()
// returns 0 if they work.

// NOLINTBEGIN(bugprone-std-namespace-modification): this is the library.
namespace std {
template <class Result, class...> struct coroutine_traits {
  using promise_type = Result::promise_type;
};
template <class Promise = void> struct coroutine_handle {
  void *frame;
  static coroutine_handle from_address(void *p) noexcept { return {p}; }
  void *address() const noexcept { return frame; }
};
} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)

using Handle = std::coroutine_handle<>;

alignas(16) static char arena[4096];
static unsigned used;
static int frames, guards;
static void *volatile parked;

struct Task {
  struct promise_type {
    Handle next{__builtin_coro_noop()};
    int value = 0;

    static void *operator new(__SIZE_TYPE__ size) {
      ++frames;
      void *block = arena + used;
      used += (size + 15) & ~15U;
      return block;
    }
    static void operator delete(void *) { --frames; }

    struct Transfer {
      Handle to;
      bool await_ready() noexcept { return false; }
      template <class H> Handle await_suspend(H) noexcept { return to; }
      void await_resume() noexcept {}
    };
    Task get_return_object() {
      return {__builtin_coro_promise(this, alignof(promise_type), true), this};
    }
    Transfer initial_suspend() noexcept { return {{__builtin_coro_noop()}}; }
    Transfer final_suspend() noexcept { return {next}; }
    void return_value(int result) { value = result; }
    void unhandled_exception() { value = -1; }
  };

  void *frame;
  promise_type *promise;
  ~Task() { __builtin_coro_destroy(frame); }
  bool await_ready() { return false; }
  template <class H> Handle await_suspend(H waiter) {
    promise->next = {waiter.address()};
    return {frame};
  }
  int await_resume() { return promise->value; }
};

struct Park {
  bool await_ready() { return false; }
  template <class H> void await_suspend(H self) { parked = self.address(); }
  void await_resume() {}
};

struct Guard {
  Guard() { ++guards; }
  ~Guard() { --guards; }
};

#ifdef __cpp_exceptions
int mayThrow(int);
#else
static int mayThrow(int n) { return n; }
#endif

static Task leaf(int n) {
  Guard guard;
  co_await Park{};
  co_return mayThrow(n);
}

static Task sum(int count) {
  int total = 0;
  for (int n = 1; n <= count; ++n) {
#ifdef __cpp_exceptions
    try {
      Guard guard;
      total += mayThrow(n);
      total += co_await leaf(total);
      total += mayThrow(total);
    } catch (const int &error) {
      total += mayThrow(error);
    } catch (...) {
      throw;
    }
#endif
    total += co_await leaf(n);
  }
  co_return total;
}

extern "C" int run() {
  int total = 0;
  {
    Task task = sum(4);
    for (parked = task.frame; !__builtin_coro_done(task.frame);)
      __builtin_coro_resume(parked);
    total = task.promise->value;
  }
  return total != 10 || frames || guards;
}
