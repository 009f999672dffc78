// A thousand connections, each serving requests through nested tasks. It is
// plain C++20: nothing here is written for Fermata. "./dev demo" measures it.
// small-size: 50
#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <exception>
#include <utility>
#include <vector>

// The usual lazy task: it starts when awaited, and then resumes its awaiter.
class Task {
public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct ResumeParent : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle self) noexcept {
      return self.promise().parent;
    }
  };

  struct promise_type {
    std::coroutine_handle<> parent = std::noop_coroutine();
    unsigned result = 0;

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    ResumeParent final_suspend() noexcept { return {}; }
    void return_value(unsigned value) { result = value; }
    void unhandled_exception() { std::terminate(); }
  };

  Task(Task &&other) noexcept : handle(std::exchange(other.handle, {})) {}
  ~Task() {
    if (handle)
      handle.destroy();
  }

  bool await_ready() const { return false; }
  Handle await_suspend(std::coroutine_handle<> parent) const {
    handle.promise().parent = parent;
    return handle;
  }
  unsigned await_resume() const { return result(); }

  void start() const { handle.resume(); }
  unsigned result() const { return handle.promise().result; }

private:
  explicit Task(Handle handle) : handle(handle) {}
  Handle handle;
};

// Stands in for I/O: the coroutine waits for its next turn in the event loop.
std::deque<std::coroutine_handle<>> ready;
struct Io : std::suspend_always {
  void await_suspend(std::coroutine_handle<> self) const {
    ready.push_back(self);
  }
};

Task read_request(unsigned id) {
  co_await Io{};
  co_return id * 2654435761U;
}

Task query_database(unsigned key) {
  co_await Io{};
  co_return key % 1009;
}

Task handle_request(unsigned request) {
  unsigned user = co_await query_database(request);
  unsigned orders = co_await query_database(user + request);
  co_return user + orders;
}

Task serve_connection(unsigned id, unsigned requests) {
  unsigned total = 0;
  for (unsigned i = 0; i < requests; ++i) {
    unsigned request = co_await read_request(id + i);
    total += co_await handle_request(request);
  }
  co_return total;
}

int main(int argc, char **argv) {
  unsigned requests = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 50;
  std::vector<Task> connections;
  connections.reserve(1000);
  for (unsigned id = 0; id < 1000; ++id)
    connections.emplace_back(serve_connection(id, requests)).start();

  for (; !ready.empty(); ready.pop_front())
    ready.front().resume();

  unsigned total = 0;
  for (const Task &connection : connections)
    total += connection.result();
  std::printf("%u\n", total);
}
