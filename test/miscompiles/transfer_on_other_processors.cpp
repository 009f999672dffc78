// A symmetric transfer compiles on each processor: as a tail call where there
// is one, and as an ordinary call, with a warning, where there is none. The
// program is only compiled.
//
// DEFINE: %{compile} = %fermata_cxx -fno-exceptions -c %s -o %t.o
// DEFINE: %{warns} = FileCheck %s --check-prefix=WARNS --input-file=%t.log
//
// RUN: %{compile} -O2 --target=powerpc64le-linux-gnu
// RUN: %{compile} -O2 --target=powerpc64le-linux-gnu -mcpu=pwr10
// RUN: %{compile} -O2 --target=powerpc-unknown-freebsd
// RUN: %{compile} -O0 --target=i686-pc-windows-msvc
// RUN: %{compile} -O2 --target=i686-pc-windows-msvc
// RUN: %{compile} -O2 --target=armv7-linux-gnueabihf
// RUN: %fermata_cxx -fno-exceptions -O2 --target=armv7-linux-gnueabihf -S \
// RUN:   -emit-llvm %s -o - | FileCheck %s --check-prefix=TAIL
// TAIL: musttail call
//
// RUN: %{compile} -O2 --target=thumbv6m-none-eabi 2> %t.log && %{warns}
// RUN: %{compile} -O2 --target=mips-linux-gnu 2> %t.log && %{warns}
// RUN: %{compile} -O2 --target=mips64el-linux-gnuabi64 2> %t.log && %{warns}
// WARNS: warning:

// No library is at hand for the target, so this is the part of <coroutine> that
// is needed.

// NOLINTBEGIN(bugprone-std-namespace-modification)
namespace std {
template <class R, class...> struct coroutine_traits {
  using promise_type = typename R::promise_type;
};
template <class P = void> struct coroutine_handle;
template <> struct coroutine_handle<void> {
  void *frame = nullptr;
  static coroutine_handle from_address(void *p) noexcept { return {p}; }
  void *address() const noexcept { return frame; }
  bool done() const noexcept { return __builtin_coro_done(frame); }
  void resume() const { __builtin_coro_resume(frame); }
  void destroy() const { __builtin_coro_destroy(frame); }
  explicit operator bool() const noexcept { return frame; }
};

template <class P> struct coroutine_handle : coroutine_handle<> {
  static coroutine_handle from_address(void *p) noexcept { return {{p}}; }
  static coroutine_handle from_promise(P &p) noexcept {
    return {{__builtin_coro_promise(&p, alignof(P), true)}};
  }
  P &promise() const noexcept {
    return *static_cast<P *>(__builtin_coro_promise(frame, alignof(P), false));
  }
};

inline coroutine_handle<> noop_coroutine() noexcept {
  return {__builtin_coro_noop()};
}
struct suspend_always {
  bool await_ready() const noexcept { return false; }
  void await_suspend(coroutine_handle<>) const noexcept {}
  void await_resume() const noexcept {}
};
} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)

struct Pooled {
  alignas(16) static inline char pool[2048];
  static inline unsigned used, alive;
  static void *operator new(__SIZE_TYPE__ n) {
    void *p = pool + used;
    used += (n + 15) & ~15;
    ++alive;
    return p;
  }
  static void operator delete(void *) {
    if (!--alive)
      used = 0;
  }
};

struct Task {
  struct promise_type : Pooled {
    long value = 0;
    std::coroutine_handle<> waiter = std::noop_coroutine();
    struct Last {
      bool await_ready() noexcept { return false; }
      std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> h) noexcept {
        return h.promise().waiter;
      }
      void await_resume() noexcept {}
    };
    Task get_return_object() noexcept {
      return Task(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_value(long v) noexcept { value = v; }
    void unhandled_exception() noexcept { __builtin_trap(); }
  };
  std::coroutine_handle<promise_type> h;
  explicit Task(std::coroutine_handle<promise_type> h) : h(h) {}
  Task(const Task &) = delete;
  ~Task() { h.destroy(); }
  bool await_ready() noexcept { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> w) noexcept {
    h.promise().waiter = w;
    return h;
  }
  long await_resume() noexcept { return h.promise().value; }
};

static std::coroutine_handle<> parked;
struct Park {
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<> h) noexcept { parked = h; }
  void await_resume() noexcept {}
};

[[gnu::noinline]] static long drive(Task &t) {
  for (parked = t.h; !t.h.done();)
    parked.resume();
  return t.h.promise().value;
}

Task inner(long v) {
  co_await Park{};
  co_return v + 1;
}
Task outer(long v) { co_return co_await inner(v) + co_await inner(2); }
long entry(long v) {
  Task t = outer(v);
  return drive(t);
}
