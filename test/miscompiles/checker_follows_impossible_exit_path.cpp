// The conversion of the return object shares blocks with the cleanup of a
// parameter. The checker knows that leaving a suspend does not run that
// cleanup.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>

int closed;

struct File {
  int fd;

  File(int fd) : fd(fd) {}

  File(File &&o) noexcept : fd(o.fd) { o.fd = -1; }

  ~File();
};

[[gnu::noinline]] File::~File() {
  if (fd >= 0)
    closed++;
  fd = -1;
}
struct P;

struct Job {
  using promise_type = P;
  std::coroutine_handle<> h;

  Job(std::coroutine_handle<P> h) : h(h) {}
};

struct P {
  auto get_return_object() {
    return std::coroutine_handle<P>::from_promise(*this);
  }

  std::suspend_never initial_suspend() noexcept { return {}; }

  std::suspend_never final_suspend() noexcept { return {}; }

  void return_void() {}

  void unhandled_exception() {}
};

[[gnu::noinline]] Job serve(File f, bool wait) {
  if (wait)
    co_await std::suspend_always{};
}

int main(int c, char **) {
  serve(File(3), c).h.resume();
  return closed != 1;
}
