// A long chain of symmetric transfers must use constant stack on SPARC, whose
// back end implements musttail. The program is freestanding, so it needs no
// SPARC libraries.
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

alignas(16) static char frame_buffer[256];
static void *volatile next_frame;

struct Transfer {
  bool await_ready() noexcept { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<>) noexcept {
    return {next_frame};
  }
  void await_resume() noexcept {}
};

struct Suspend {
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<> self) noexcept {
    next_frame = self.frame;
  }
  void await_resume() noexcept {}
};

struct Job {
  struct promise_type {
    static void *operator new(size_t) { return frame_buffer; }
    static void operator delete(void *) {}
    Job get_return_object() { return {}; }
    Suspend initial_suspend() noexcept { return {}; }
    Suspend final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

static Job transfer_to_self(int transfer_count) {
  for (int index = 0; index != transfer_count; ++index)
    co_await Transfer{};
}

extern "C" void _start() {
  transfer_to_self(1000000);
  __builtin_coro_resume(next_frame);
  asm volatile("mov 0, %o0; mov 1, %g1; ta 0x6d"); // exit(0)
}
