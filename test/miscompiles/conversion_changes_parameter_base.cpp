// The conversion of the return object takes a value out of a parameter's copy.
// The promise's constructor learns of the copy through a base class.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <utility>
struct Head {
  long id;
};
struct Ticket {
  long number;
};
// NOLINTNEXTLINE(misc-multiple-inheritance): the second base has an offset.
struct Request : Head, Ticket {};
struct Task {
  std::coroutine_handle<> h;
  long number;
  struct Pending {
    std::coroutine_handle<> h;
    Ticket *ticket;
    operator Task() { return {h, std::exchange(ticket->number, 0)}; }
  };
  struct promise_type {
    Ticket *ticket;
    promise_type(Ticket &t) : ticket(&t) {}
    Pending get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this),
              std::exchange(ticket, nullptr)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
long seen = -1;
[[gnu::noinline]] Task serve(Request r) {
  seen = r.number;
  co_return;
}
int main() {
  Task t = serve({{1}, {7}});
  t.h.resume();
  t.h.destroy();
  std::printf("%ld %ld\n", seen, t.number);
  return seen != 0 || t.number != 7;
}
