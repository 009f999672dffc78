// operator new takes an allocator by value, on a target with funclets.
//
// RUN: %fermata_cxx -O0 --target=x86_64-pc-windows-msvc -fexceptions -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=malloc
// RUN: %fermata_cxx -O2 --target=x86_64-pc-windows-msvc -fexceptions -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=malloc
// CHECK: define {{.*}}.resume

namespace std {
// NOLINTNEXTLINE(bugprone-std-namespace-modification)
template <class Result, class...> struct coroutine_traits {
  using promise_type = typename Result::promise_type;
};
// NOLINTNEXTLINE(bugprone-std-namespace-modification)
template <class = void> struct coroutine_handle {
  static coroutine_handle from_address(void *) noexcept { return {}; }
};
} // namespace std
struct Awaiter {
  bool await_ready() noexcept { return false; }
  template <class Handle> void await_suspend(Handle) noexcept {}
  void await_resume() noexcept {}
};
struct Allocator {
  void *resource, *tag;
  void *allocate(decltype(sizeof 0) size);
};
struct Task {
  struct promise_type {
    static void *operator new(decltype(sizeof 0) size, Allocator allocator) {
      return allocator.allocate(size);
    }
    // NOLINTNEXTLINE(misc-new-delete-overloads)
    static void operator delete(void *);
    Task get_return_object() { return {}; }
    Awaiter initial_suspend() noexcept { return {}; }
    Awaiter final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception();
  };
};
void do_work();
Task run_body(Allocator) {
  do_work();
  co_return;
}
