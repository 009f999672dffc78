// The promise allocates from an arena, and its operator new takes the allocator
// by value. The program never calls malloc, so it must link without malloc, and
// abandoning the arena must leak nothing.
//
// RUN: %fermata_cxx -O0 -Wl,--wrap=malloc %s -o %t && %t
// RUN: %fermata_cxx -O2 -Wl,--wrap=malloc %s -o %t && %t

#include <coroutine>
#include <cstdio>
int malloc_count;
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void *__real_malloc(std::size_t);
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void *__wrap_malloc(std::size_t size) {
  ++*(volatile int *)&malloc_count;
  return __real_malloc(size);
}
alignas(16) char arena[4096];
struct Allocator {
  char *memory;
  Allocator(char *memory) : memory(memory) {}
  Allocator(const Allocator &other) : memory(other.memory) {}
  // Weak, as if it were defined in another translation unit.
  [[gnu::weak]] void *allocate(std::size_t size);
};
void *Allocator::allocate(std::size_t) { return memory; }
struct Task {
  struct promise_type {
    static void *operator new(std::size_t size, Allocator allocator) {
      return allocator.allocate(size);
    }
    // NOLINTNEXTLINE(misc-new-delete-overloads)
    static void operator delete(void *) {}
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
[[gnu::noinline]] Task run_empty_body(Allocator) { co_return; }
int main() {
  Task task = run_empty_body(arena);
  task.handle.resume();
  int count = *(volatile int *)&malloc_count;
  std::printf("malloc_count=%d\n", count);
  return count != 0;
}
