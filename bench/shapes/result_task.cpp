// An object store whose tasks return a value or an error code, take strings and
// vectors by value, and hold a semaphore's permit across awaits.
// small-size: 3
#include "../workloads/bench.hpp"

#include <coroutine>
#include <deque>
#include <exception>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

template <class T> struct result {
  result() = default;
  result(T &&success) : value(std::move(success)) {}
  result(std::error_code failure) : error(failure) {}
  result(std::errc failure) : error(std::make_error_code(failure)) {}
  explicit operator bool() const noexcept { return value.has_value(); }
  T &operator*() noexcept { return *value; }

  std::optional<T> value;
  std::error_code error;
};

template <class T> class [[nodiscard]] io_task {
public:
  struct promise_type {
    result<T> outcome;
    std::coroutine_handle<> waiter;

    io_task get_return_object() noexcept { return io_task(this); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    auto final_suspend() noexcept {
      struct hand_back : std::suspend_always {
        std::coroutine_handle<> waiter;
        auto await_suspend(std::coroutine_handle<>) noexcept { return waiter; }
      };
      return hand_back{{}, waiter};
    }
    void return_value(result<T> value) { outcome = std::move(value); }
    // Callers see only error codes.
    void unhandled_exception() noexcept { outcome = std::errc::io_error; }
  };

  io_task(io_task &&other) noexcept : frame_(std::exchange(other.frame_, {})) {}
  ~io_task() { reset(); }

  bool await_ready() const noexcept { return frame_.done(); }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> self) noexcept {
    frame_.promise().waiter = self;
    return frame_;
  }
  // Frees the frame at once, since its parameters may own large buffers.
  result<T> await_resume() {
    result<T> outcome = std::move(frame_.promise().outcome);
    reset();
    return outcome;
  }

private:
  using handle = std::coroutine_handle<promise_type>;
  explicit io_task(promise_type *self) : frame_(handle::from_promise(*self)) {}
  void reset() noexcept {
    if (auto frame = std::exchange(frame_, {}))
      frame.destroy();
  }
  handle frame_;
};

struct detached {
  struct promise_type {
    detached get_return_object() noexcept { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::terminate(); }
  };
};

using run_queue = std::deque<std::coroutine_handle<>>;

struct completion : std::suspend_always {
  explicit completion(run_queue &queue) : ready(queue) {}
  void await_suspend(std::coroutine_handle<> self) { ready.push_back(self); }
  run_queue &ready;
};

class semaphore {
public:
  struct [[nodiscard]] permit {
    explicit permit(semaphore &from) : owner(from) {}
    permit(const permit &) = delete;
    ~permit() { owner.release(); }
    semaphore &owner;
  };

  semaphore(run_queue &ready, u64 permits) : ready_(ready), free_(permits) {}
  auto acquire() noexcept {
    struct awaiter : std::suspend_always {
      semaphore *owner;
      bool await_suspend(std::coroutine_handle<> self) const {
        if (owner->free_ > 0) {
          --owner->free_;
          return false;
        }
        owner->blocked_.push_back(self);
        return true;
      }
      permit await_resume() const { return permit(*owner); }
    };
    return awaiter{{}, this};
  }

private:
  void release() {
    if (blocked_.empty()) {
      ++free_;
      return;
    }
    ready_.push_back(blocked_.front());
    blocked_.pop_front();
  }
  run_queue &ready_;
  run_queue blocked_;
  u64 free_;
};

struct cluster {
  run_queue ready;
  semaphore disk{ready, 48};
};

io_task<std::string> read_block(cluster &store, u64 block, u64 replica) {
  auto permit = co_await store.disk.acquire();
  co_await completion(store.ready);
  if (mix(block, replica) % 7 == 0)
    co_return std::errc::timed_out;
  co_return std::string(8 + block % 24, static_cast<char>('a' + block % 26));
}

io_task<std::string> read_any_replica(cluster &store, u64 block) {
  auto primary = co_await read_block(store, block, 0);
  if (primary.error != std::errc::timed_out)
    co_return primary;
  co_return co_await read_block(store, block, 1);
}

io_task<std::string> authorize(std::string user, std::string key) {
  if (hash_bytes(user + key) % 19 == 0)
    co_return std::errc::permission_denied;
  co_return std::move(user) + '/' + key;
}

io_task<std::vector<u64>> locate(cluster &store, std::string path) {
  co_await completion(store.ready);
  u64 inode = hash_bytes(path);
  if (inode % 13 == 0)
    co_return std::errc::no_such_file_or_directory;
  std::vector<u64> blocks(1 + inode % 4);
  for (u64 &block : blocks)
    block = inode = mix(inode, 1);
  co_return blocks;
}

io_task<std::string> assemble(cluster &store, std::vector<u64> blocks) {
  std::string body;
  for (u64 block : blocks) {
    auto bytes = co_await read_any_replica(store, block);
    if (!bytes)
      co_return bytes.error;
    body += *bytes;
  }
  co_return body;
}

io_task<std::string> get(cluster &store, std::string user, std::string key) {
  auto path = co_await authorize(std::move(user), std::move(key));
  if (!path)
    co_return path.error;
  auto blocks = co_await locate(store, std::move(*path));
  if (!blocks)
    co_return blocks.error;
  co_return co_await assemble(store, std::move(*blocks));
}

detached client(cluster &store, std::string user, u64 requests, u64 &checksum) {
  for (u64 i = 0; i < requests; ++i) {
    auto body = co_await get(store, user, "img" + std::to_string(i));
    checksum = mix(checksum, body ? hash_bytes(*body) : body.error.value());
  }
}

int main(int argc, char **argv) {
  u64 requests = size_argument(argc, argv, 1'500), checksum = 0;
  cluster store;
  for (u64 id = 0; id < 256; ++id)
    client(store, "user" + std::to_string(id), requests, checksum);
  while (!store.ready.empty()) {
    auto next = store.ready.front();
    store.ready.pop_front();
    next.resume();
  }
  return report(checksum);
}
