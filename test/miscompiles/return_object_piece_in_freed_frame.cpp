// The optimizer splits the return object into pieces, which are converted when
// the frame has been freed.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Options {
  long v[12];
};

Options current;

struct Ticket {
  int id;
  Options o;
};

struct Job {
  int id;
  Options o;

  Job(const Ticket &t) : id(t.id), o(t.o) {}

  struct promise_type {
    Ticket get_return_object() { return {7, current}; }

    std::suspend_never initial_suspend() noexcept { return {}; }

    std::suspend_never final_suspend() noexcept { return {}; }

    void return_void() {}

    void unhandled_exception() {}

    static void *operator new(size_t n) { return malloc(n); }

    [[gnu::noinline]] static void operator delete(void *p, size_t n) {
      explicit_bzero(p, n);
      free(p);
    }
  };
};

struct Inline {
  bool await_ready() { return false; }

  [[gnu::noinline]] void await_suspend(std::coroutine_handle<> h) {
    h.resume();
  }

  void await_resume() {}
};

long seen;

[[gnu::noinline]] Job run(int i) {
  co_await Inline{};
  seen = i;
}

int main(int c, char **) {
  for (int i = 0; i < 12; i++)
    current.v[i] = 100 + i;
  Job j = run(c);
  printf("%ld %ld\n", j.o.v[5], seen);
  return !(j.o.v[5] == 105 && seen == 1);
}
