// Scatter and gather on thread-safe eager futures. One thread runs the pool, so
// that the counts repeat, but the library does not know that.
// small-size: 150
#include "../workloads/bench.hpp"

#include <atomic>
#include <coroutine>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

// Starts at once. One atomic settles the race between finishing, being awaited
// and being dropped; a dropped future's coroutine runs on and frees itself.
template <class T> class [[nodiscard]] future {
  enum class state : unsigned char { running, awaited, dropped, finished };

public:
  struct promise_type;
  using handle = std::coroutine_handle<promise_type>;

  struct promise_type {
    struct publish : std::suspend_always {
      bool await_suspend(handle self) noexcept {
        promise_type &promise = self.promise();
        state before =
            promise.status.exchange(state::finished, std::memory_order_acq_rel);
        if (before == state::awaited)
          promise.waiter.resume();
        return before != state::dropped;
      }
    };

    std::atomic<state> status{state::running};
    std::coroutine_handle<> waiter;
    std::exception_ptr error;
    T value{};

    future get_return_object() noexcept {
      return future(handle::from_promise(*this));
    }
    std::suspend_never initial_suspend() noexcept { return {}; }
    publish final_suspend() noexcept { return {}; }
    void return_value(T result) noexcept { value = std::move(result); }
    void unhandled_exception() noexcept { error = std::current_exception(); }
  };

  struct awaiter {
    handle frame;

    bool await_ready() const noexcept {
      return frame.promise().status.load(std::memory_order_acquire) ==
             state::finished;
    }
    bool await_suspend(std::coroutine_handle<> waiter) noexcept {
      frame.promise().waiter = waiter;
      state expected = state::running;
      return frame.promise().status.compare_exchange_strong(
          expected, state::awaited, std::memory_order_acq_rel);
    }
    T await_resume() {
      if (frame.promise().error)
        std::rethrow_exception(frame.promise().error);
      return std::move(frame.promise().value);
    }
  };

  future(future &&other) noexcept : frame_(std::exchange(other.frame_, {})) {}
  ~future() {
    if (frame_ && frame_.promise().status.exchange(state::dropped,
                                                   std::memory_order_acq_rel) ==
                      state::finished)
      frame_.destroy();
  }

  awaiter operator co_await() const noexcept { return {frame_}; }
  void detach() && { future dropped(std::move(*this)); }

private:
  explicit future(handle frame) noexcept : frame_(frame) {}
  handle frame_;
};

class work_pool {
public:
  auto schedule() noexcept {
    struct awaiter : std::suspend_always {
      work_pool &pool;
      void await_suspend(std::coroutine_handle<> self) { pool.post(self); }
    };
    return awaiter{{}, *this};
  }

  void run() {
    std::vector<std::coroutine_handle<>> batch;
    while (take(batch)) {
      for (auto work : batch)
        work.resume();
      batch.clear();
    }
  }

private:
  OUT_OF_LINE void post(std::coroutine_handle<> work) {
    std::lock_guard lock(mutex_);
    queue_.push_back(work);
  }
  bool take(std::vector<std::coroutine_handle<>> &batch) {
    std::lock_guard lock(mutex_);
    batch.swap(queue_);
    return !batch.empty();
  }

  std::mutex mutex_;
  std::vector<std::coroutine_handle<>> queue_;
};

future<u64> score(u64 document, u64 term) {
  co_return mix(document, term) >> 40;
}

future<u64> search_shard(work_pool &pool, u64 shard, u64 term) {
  if (mix(term, shard) % 4 != 0)
    co_await pool.schedule();
  u64 best = 0;
  for (u64 document = 0; document < 3; ++document) {
    u64 points = co_await score(shard * 3 + document, term);
    best = points > best ? points : best;
  }
  co_return best;
}

future<bool> log_query(work_pool &pool, u64 term, u64 &checksum) {
  co_await pool.schedule();
  checksum = mix(checksum, term);
  co_return true;
}

future<u64> search(work_pool &pool, u64 term, u64 &checksum) {
  future<u64> left = search_shard(pool, 0, term);
  future<u64> right = search_shard(pool, 1, term);
  if (term % 16 == 0)
    log_query(pool, term, checksum).detach();
  u64 best = co_await left;
  co_return mix(best, co_await right);
}

future<bool> user(work_pool &pool, u64 id, u64 queries, u64 &checksum) {
  for (u64 i = 0; i < queries; ++i) {
    u64 hits = co_await search(pool, mix(id, i), checksum);
    checksum = mix(checksum, hits);
  }
  co_return true;
}

int main(int argc, char **argv) {
  u64 queries = size_argument(argc, argv, 25'000), checksum = 0;
  work_pool pool;
  for (u64 id = 0; id < 32; ++id)
    user(pool, id, queries, checksum).detach();
  pool.run();
  return report(checksum);
}
