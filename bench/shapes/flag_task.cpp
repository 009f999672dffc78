// A file index. The awaiter starts a task by a plain resume, and an atomic flag
// decides who goes on with the parent; the result lies in a union.
// small-size: 150
#include "../workloads/bench.hpp"

#include <atomic>
#include <coroutine>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

template <class T> class [[nodiscard]] task {
public:
  // NOLINTNEXTLINE(bugprone-tagged-union-member-count): `holds` is the tag.
  struct promise_type {
    promise_type() noexcept {}
    ~promise_type() {
      if (holds == kind::value)
        std::destroy_at(&value);
      else if (holds == kind::error)
        std::destroy_at(&error);
    }
    struct last {
      bool await_ready() const noexcept { return false; }
      void await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        promise_type &promise = self.promise();
        if (promise.arrived.exchange(true, std::memory_order_acq_rel))
          promise.waiter.resume();
      }
      void await_resume() const noexcept {}
    };
    task get_return_object() noexcept {
      return task{handle::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    last final_suspend() noexcept { return {}; }
    void return_value(T result) {
      std::construct_at(&value, std::move(result));
      holds = kind::value;
    }
    void unhandled_exception() noexcept {
      std::construct_at(&error, std::current_exception());
      holds = kind::error;
    }
    T &result() {
      if (holds == kind::error)
        std::rethrow_exception(error);
      return value;
    }

    std::coroutine_handle<> waiter;
    std::atomic<bool> arrived = false;
    enum class kind : char { nothing, value, error } holds = kind::nothing;
    union {
      T value;
      std::exception_ptr error;
    };
  };
  using handle = std::coroutine_handle<promise_type>;

  task(task &&other) noexcept : self_(std::exchange(other.self_, nullptr)) {}
  ~task() {
    if (self_)
      self_.destroy();
  }
  auto operator co_await() const noexcept {
    struct awaiter {
      handle child;
      bool await_ready() const noexcept { return !child || child.done(); }
      bool await_suspend(std::coroutine_handle<> parent) noexcept {
        child.resume();
        child.promise().waiter = parent;
        return !child.promise().arrived.exchange(true,
                                                 std::memory_order_acq_rel);
      }
      T await_resume() {
        if (!child)
          throw std::bad_exception();
        return std::move(child.promise().result());
      }
    };
    return awaiter{self_};
  }
  void start() const { self_.resume(); }
  T &result() const { return self_.promise().result(); }

private:
  explicit task(handle self) noexcept : self_(self) {}
  handle self_;
};

class disk {
public:
  auto seek(u64 sector) {
    struct awaiter {
      disk &owner;
      u64 sector;
      bool await_ready() const noexcept { return sector % 3 != 0; }
      void await_suspend(std::coroutine_handle<> self) {
        owner.waiting_.push_back(self);
      }
      u64 await_resume() const noexcept { return mix(sector, 7); }
    };
    return awaiter{*this, sector};
  }
  void spin() {
    while (!waiting_.empty())
      for (auto next : std::exchange(waiting_, {}))
        next.resume();
  }

private:
  std::vector<std::coroutine_handle<>> waiting_;
};

class file_index {
public:
  explicit file_index(disk &device) : device_(device) {}

  task<u64> read_node(u64 number) {
    u64 words[8];
    words[0] = co_await device_.seek(number);
    for (int i = 1; i != 8; ++i)
      words[i] = mix(words[i - 1], i);
    escape(words);
    co_return words[number % 8];
  }
  task<u64> descend(u64 key) {
    u64 node = key;
    for (int level = 0; level != 3; ++level)
      node = co_await read_node(node >> 7);
    co_return node;
  }
  task<bool> exists(u64 key) { co_return co_await descend(key) % 4 != 0; }
  task<u64> size_of(u64 key) {
    if (!co_await exists(key))
      co_return 0;
    co_return co_await read_node(key) & 0xffff;
  }

private:
  disk &device_;
};

task<u64> scan(file_index &files, u64 first, u64 count) {
  u64 total = 0;
  for (u64 i = 0; i != count; ++i)
    total += co_await files.size_of(mix(first, i));
  co_return total;
}

int main(int argc, char **argv) {
  u64 count = size_argument(argc, argv, 40'000), checksum = 0;
  disk device;
  file_index files(device);
  std::vector<task<u64>> scans;
  for (u64 id = 0; id != 48; ++id)
    scans.emplace_back(scan(files, id, count)).start();
  device.spin();
  for (const task<u64> &finished : scans)
    checksum = mix(checksum, finished.result());
  return report(checksum);
}
