// Query plans made of async generators: each both awaits and yields, and a
// limit abandons its source midway.
// small-size: 12
#include "../workloads/bench.hpp"

#include <array>
#include <coroutine>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

template <class T> class [[nodiscard]] async_generator {
public:
  struct promise_type;
  using handle = std::coroutine_handle<promise_type>;

  struct promise_type {
    struct to_consumer : std::suspend_always {
      std::coroutine_handle<> await_suspend(handle self) noexcept {
        return self.promise().consumer;
      }
    };

    const T *current = nullptr;
    std::coroutine_handle<> consumer;
    std::exception_ptr error;

    async_generator get_return_object() noexcept {
      return async_generator(handle::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    to_consumer yield_value(const T &value) noexcept {
      current = std::addressof(value);
      return {};
    }
    to_consumer final_suspend() noexcept {
      current = nullptr;
      return {};
    }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { error = std::current_exception(); }
  };

  async_generator(async_generator &&other) noexcept
      : frame_(std::exchange(other.frame_, {})) {}
  ~async_generator() {
    if (frame_)
      frame_.destroy();
  }

  // Awaits the next element, or null at the end.
  auto next() noexcept {
    struct advance : std::suspend_always {
      handle producer;
      handle await_suspend(std::coroutine_handle<> consumer) noexcept {
        producer.promise().consumer = consumer;
        return producer;
      }
      const T *await_resume() const {
        if (producer.promise().error)
          std::rethrow_exception(producer.promise().error);
        return producer.promise().current;
      }
    };
    return advance{{}, frame_};
  }

private:
  explicit async_generator(handle frame) noexcept : frame_(frame) {}
  handle frame_;
};

struct fire_and_forget {
  struct promise_type {
    fire_and_forget get_return_object() noexcept { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::terminate(); }
  };
};

// Awaiting it waits for one round trip.
class network : public std::suspend_always {
public:
  void await_suspend(std::coroutine_handle<> self) {
    in_flight_.push_back(self);
  }
  void run() {
    std::vector<std::coroutine_handle<>> arrived;
    while (!in_flight_.empty()) {
      arrived.swap(in_flight_);
      for (auto waiter : arrived)
        waiter.resume();
      arrived.clear();
    }
  }

private:
  std::vector<std::coroutine_handle<>> in_flight_;
};

struct row {
  u64 key, amount;
};
using page = std::array<row, 8>;

async_generator<page> fetch_pages(network &link, u64 cursor) {
  for (u64 left = 2 + cursor % 6; left > 0; --left) {
    co_await link;
    page rows;
    for (row &entry : rows) {
      cursor = mix(cursor, left);
      entry = {cursor >> 32, cursor % 1000};
    }
    co_yield rows;
  }
}

async_generator<row> scan(network &link, u64 table) {
  auto pages = fetch_pages(link, table);
  while (const page *rows = co_await pages.next())
    for (const row &entry : *rows)
      co_yield entry;
}

template <class Predicate>
async_generator<row> where(async_generator<row> source, Predicate keep) {
  while (const row *entry = co_await source.next())
    if (keep(*entry))
      co_yield *entry;
}

async_generator<u64> running_total(async_generator<row> source, u64 limit) {
  for (u64 total = 0; limit > 0; --limit) {
    const row *entry = co_await source.next();
    if (!entry)
      break;
    total += entry->amount;
    co_yield total ^ entry->key;
  }
}

fire_and_forget analyst(network &link, u64 id, u64 queries, u64 &checksum) {
  for (u64 i = 0; i < queries; ++i) {
    auto large = [floor = 100 + i % 400](const row &entry) {
      return entry.amount > floor;
    };
    auto totals = running_total(where(scan(link, mix(id, i)), large), 24);
    while (const u64 *total = co_await totals.next())
      checksum = mix(checksum, *total);
  }
}

int main(int argc, char **argv) {
  u64 queries = size_argument(argc, argv, 4'000), checksum = 0;
  network link;
  for (u64 id = 0; id < 64; ++id)
    analyst(link, id, queries, checksum);
  link.run();
  return report(checksum);
}
