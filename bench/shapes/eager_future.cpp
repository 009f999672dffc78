// A read-through cache on eager futures: most calls finish without suspending.
// small-size: 400
#include "../workloads/bench.hpp"

#include <array>
#include <coroutine>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

// Starts at once. The future owns the frame, and the awaiter borrows the
// promise.
template <class T> class [[nodiscard]] future {
public:
  class promise_type {
    struct wake_waiter : std::suspend_always {
      std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        if (auto waiter = self.promise().waiter_)
          return waiter;
        return std::noop_coroutine();
      }
    };

  public:
    future get_return_object() noexcept { return future(*this); }
    std::suspend_never initial_suspend() noexcept { return {}; }
    wake_waiter final_suspend() noexcept { return {}; }
    void return_value(T value) { value_ = std::move(value); }
    void unhandled_exception() noexcept { error_ = std::current_exception(); }

    bool available() const noexcept { return value_ || error_; }
    void set_waiter(std::coroutine_handle<> waiter) noexcept {
      waiter_ = waiter;
    }
    T get() {
      if (!value_)
        std::rethrow_exception(error_);
      return std::move(*value_);
    }

  private:
    std::optional<T> value_;
    std::exception_ptr error_;
    std::coroutine_handle<> waiter_;
  };

  future(future &&other) noexcept : frame_(std::exchange(other.frame_, {})) {}
  ~future() {
    if (frame_)
      frame_.destroy();
  }

  T get() { return frame_.promise().get(); }

  auto operator co_await() noexcept {
    struct awaiter {
      promise_type &state;
      bool await_ready() const noexcept { return state.available(); }
      void await_suspend(std::coroutine_handle<> waiter) noexcept {
        state.set_waiter(waiter);
      }
      T await_resume() { return state.get(); }
    };
    return awaiter{frame_.promise()};
  }

private:
  explicit future(promise_type &promise) noexcept
      : frame_(std::coroutine_handle<promise_type>::from_promise(promise)) {}
  std::coroutine_handle<promise_type> frame_;
};

// Completes reads in batches, as a completion queue does.
class disk {
public:
  struct read_operation : std::suspend_always {
    disk &device;
    u64 sector;
    void await_suspend(std::coroutine_handle<> self) {
      device.submitted_.push_back(self);
    }
    u64 await_resume() const noexcept { return mix(sector, 77); }
  };

  read_operation read(u64 sector) { return {{}, *this, sector}; }

  void drain() {
    std::vector<std::coroutine_handle<>> batch;
    while (!submitted_.empty()) {
      batch.swap(submitted_);
      for (auto waiter : batch)
        waiter.resume();
      batch.clear();
    }
  }

private:
  std::vector<std::coroutine_handle<>> submitted_;
};

class block_cache {
public:
  explicit block_cache(disk &device) : device_(device) {}

  future<u64> get(u64 block) {
    line &slot = lines_[block % lines_.size()];
    if (slot.block == block)
      co_return slot.data;
    u64 data = co_await fetch(block);
    slot = {block, data};
    co_return data;
  }

private:
  struct line {
    u64 block = ~u64{0}, data = 0;
  };

  future<u64> fetch(u64 block) {
    u64 header = co_await device_.read(block * 2);
    co_return mix(header, co_await device_.read(block * 2 + 1));
  }

  disk &device_;
  std::array<line, 64> lines_;
};

future<u64> lookup(block_cache &cache, u64 key) {
  u64 root = co_await cache.get(0);
  u64 inner = co_await cache.get(1 + mix(root, key) % 8);
  u64 leaf = co_await cache.get(9 + mix(inner, key) % 72);
  co_return mix(leaf, key);
}

future<u64> session(block_cache &cache, u64 id, u64 lookups) {
  u64 digest = id;
  for (u64 i = 0; i < lookups; ++i)
    digest = mix(digest, co_await lookup(cache, id << 32 | i));
  co_return digest;
}

int main(int argc, char **argv) {
  u64 lookups = size_argument(argc, argv, 150'000), checksum = 0;
  disk device;
  block_cache cache(device);
  std::vector<future<u64>> sessions;
  sessions.reserve(32);
  for (u64 id = 0; id < 32; ++id)
    sessions.push_back(session(cache, id, lookups));
  device.drain();
  for (auto &finished : sessions)
    checksum = mix(checksum, finished.get());
  return report(checksum);
}
