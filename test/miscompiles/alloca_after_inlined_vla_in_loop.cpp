// Memory from alloca lasts across a suspend, although each turn of the loop
// saves and restores the stack for an inlined array.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct G {
  struct promise_type {
    G get_return_object() {
      return G{std::coroutine_handle<promise_type>::from_promise(*this)};
    }

    std::suspend_always initial_suspend() noexcept { return {}; }

    std::suspend_never final_suspend() noexcept { return {}; }

    void return_void() {}

    void unhandled_exception() {}
  };

  std::coroutine_handle<promise_type> h;
};

[[gnu::noinline]] void use(char *p, int n) noexcept {
  memset(p, 0, n);
  asm volatile("" ::"r"(p) : "memory");
}

[[gnu::always_inline]] inline void scratch(int n) noexcept {
  char b[n];
  use(b, n);
}

struct Node {
  Node *next;
  long v;
};

long sum;

[[gnu::noinline]] G collect(int n, int size) {
  Node *head = nullptr;
  int i = 0;
  do {
    scratch(size);
    co_await std::suspend_always{};
    Node *p = (Node *)__builtin_alloca(sizeof(Node) + size);
    *p = {head, ++i};
    head = p;
  } while (i < n);
  for (int k = 0; head && k < 10; head = head->next, k++)
    sum += head->v;
  asm volatile("" ::: "memory");
  if (sum != 6) {
    printf("%ld\n", sum);
    exit(1);
  }
  exit(0);
}

int main(int c, char **) {
  G g = collect(2 + c, 64 * c);
  for (int i = 0; i < 4; i++)
    g.h.resume();
  return 2;
}
