// The return object is converted after the first suspend, and takes what a
// parameter's copy owns. The coroutine must not free that again.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"
#include <memory>

static int destroyed;
struct Connection {
  [[gnu::noinline]] ~Connection() { ++destroyed; }
  static void operator delete(void *) {}
  static void *operator new(std::size_t) { return &destroyed; }
};
using Owner = std::unique_ptr<Connection>;

struct Session {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;
  struct Draft {
    Handle h;
    Owner &connection;
  };
  struct promise_type {
    Owner *connection;
    explicit promise_type(Owner &parameter) : connection(&parameter) {}
    Draft get_return_object() {
      return {Handle::from_promise(*this), *std::exchange(connection, nullptr)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };

  Session(Draft draft) : h(draft.h), connection(std::move(draft.connection)) {}
  Handle h;
  Owner connection;
};

[[gnu::noinline]] Session serve(Owner) { co_return; }

int main() {
  {
    Session session = serve(std::make_unique<Connection>());
    session.h.resume();
    CHECK(destroyed == 0, "the coroutine destroyed the connection");
  }
  CHECK(destroyed == 1, "destroyed %d times", destroyed);
}
