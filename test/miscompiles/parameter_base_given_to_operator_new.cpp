// operator new takes a base class of a small parameter that is passed by value.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <cstring>
struct Name {
  char text[12];
};
struct Pool {
  int pool;
};
// NOLINTNEXTLINE(misc-multiple-inheritance): the second base has an offset.
struct Request : Name, Pool {};
int used[8];
struct Task {
  struct promise_type {
    static void *operator new(std::size_t n, const Pool &p);
    // NOLINTNEXTLINE(misc-new-delete-overloads): a frame is freed by this one.
    static void operator delete(void *p) { std::free(p); }
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> h;
};
[[gnu::noinline]] void *Task::promise_type::operator new(std::size_t n,
                                                         const Pool &p) {
  static Pool last;
  std::memcpy(&last, &p, used[0] ? 2 : sizeof p);
  used[last.pool]++;
  return std::malloc(n);
}
Name name;
int pool;
[[gnu::noinline]] Task serve(Request r) {
  name = r;
  pool = r.pool;
  co_return;
}
int main() {
  Task t = serve({{"hello world"}, {7}});
  t.h.resume();
  t.h.destroy();
  std::printf("%.11s %d\n", name.text, pool);
  return std::memcmp(name.text, "hello world", 12) != 0 || pool != 7;
}
