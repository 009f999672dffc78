// operator new takes the coroutine's parameters by value: one is passed
// indirectly (Allocator), one as byval (Options).
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdlib>
struct Options {
  long values[4];
};
struct Allocator {
  Allocator() {}
  Allocator(const Allocator &) {}
  // Weak, as if it were defined in another translation unit.
  [[gnu::weak]] void *allocate(std::size_t size, const Options &options);
};
void *Allocator::allocate(std::size_t size, const Options &) {
  return std::malloc(size);
}
struct Task {
  struct promise_type {
    [[gnu::noinline]] static void *
    operator new(std::size_t size, Allocator allocator, Options options) {
      return allocator.allocate(size, options);
    }
    // NOLINTNEXTLINE(misc-new-delete-overloads)
    static void operator delete(void *block) { std::free(block); }
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};
long result;
[[gnu::weak]] void read_options(const Options &options) {
  result = options.values[3];
}
Task run_body(Allocator, Options options) {
  read_options(options);
  co_return;
}
int main() {
  Task task = run_body({}, {1, 2, 3, 4});
  task.handle.resume();
  task.handle.destroy();
  return result != 4;
}
