// An ordinary function makes a guaranteed tail call of a function that is
// declared const. The file also has a coroutine, which uses neither.
//
// RUN: %fermata_cxx -O2 -flto -fuse-ld=lld %s -o %t && %t

#include <coroutine>
struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
Task unrelated() { co_return; }
[[gnu::const, gnu::noinline]] bool is_odd_slowly(long a) {
  return a % 1000 % 2;
}
bool is_odd(long a) {
  if (a == 1)
    return true;
  if (a == 2)
    return false;
  [[clang::musttail]] return is_odd_slowly(a);
}
bool (*volatile call)(long) = is_odd;
int main() { return !call(17); }
