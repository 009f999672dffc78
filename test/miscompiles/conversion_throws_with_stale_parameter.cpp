// The conversion of the return object runs a lazy coroutine to its end, and
// rethrows its exception. The body has moved from its parameter by then.
// Clang's cleanup in the first call destroys the parameter's copy, which must
// be empty.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <exception>
#include <utility>
int closed;
struct File {
  bool open = true;
  File() = default;
  File(File &&other) noexcept : open(std::exchange(other.open, false)) {}
  ~File() { closed += open; }
};
struct Blocking {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;
  struct Runner {
    Handle h;
    operator Blocking();
  };
  struct promise_type {
    std::exception_ptr error;
    Runner get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() noexcept { error = std::current_exception(); }
  };
};
Blocking::Runner::operator Blocking() {
  h.resume();
  if (h.promise().error)
    std::rethrow_exception(h.promise().error);
  h.destroy();
  return {};
}
volatile bool fail = true;
Blocking consume(File file) {
  File mine = std::move(file);
  if (fail)
    throw 7;
  co_return;
}
int main() {
  try {
    consume(File());
  } catch (int) {
    return closed != 1;
  }
  return 2;
}
