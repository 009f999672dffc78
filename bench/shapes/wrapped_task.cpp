// An order pipeline. Each task is wrapped, by value, in coroutines that trace
// it or turn its exception into a status, and some steps are virtual.
// small-size: 100
#include "../workloads/bench.hpp"

#include <coroutine>
#include <deque>
#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

struct context {
  std::deque<std::coroutine_handle<>> ready;
  u64 spans = 0;
};

struct promise_base {
  context *where = nullptr;
  std::coroutine_handle<> parent = std::noop_coroutine();
  std::exception_ptr failure;

  struct hand_back : std::suspend_always {
    template <class Promise>
    auto await_suspend(std::coroutine_handle<Promise> self) noexcept {
      return self.promise().parent;
    }
  };
  std::suspend_always initial_suspend() noexcept { return {}; }
  hand_back final_suspend() noexcept { return {}; }
  void unhandled_exception() noexcept { failure = std::current_exception(); }
};

template <class T> class job {
public:
  struct promise_type : promise_base {
    T value{};
    job get_return_object() { return job(handle::from_promise(*this)); }
    void return_value(T result) { value = std::move(result); }
  };
  using handle = std::coroutine_handle<promise_type>;

  job(job &&other) noexcept : self_(std::exchange(other.self_, {})) {}
  ~job() { reset(); }

  struct awaiter {
    job owned;
    bool await_ready() const noexcept { return false; }
    template <class Promise>
    handle await_suspend(std::coroutine_handle<Promise> parent) noexcept {
      owned.self_.promise().where = parent.promise().where;
      owned.self_.promise().parent = parent;
      return owned.self_;
    }
    // The frame goes as soon as its result is out.
    T await_resume() {
      const job finished = std::move(owned);
      return finished.take();
    }
  };
  awaiter operator co_await() && noexcept { return {std::move(*this)}; }

  void start(context &where) {
    self_.promise().where = &where;
    where.ready.push_back(self_);
  }
  T take() const {
    if (self_.promise().failure)
      std::rethrow_exception(self_.promise().failure);
    return std::move(self_.promise().value);
  }

private:
  explicit job(handle self) : self_(self) {}
  void reset() noexcept {
    if (handle old = std::exchange(self_, {}))
      old.destroy();
  }
  handle self_;
};

struct reschedule : std::suspend_always {
  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> self) {
    self.promise().where->ready.push_back(self);
  }
};

struct current_context {
  context *found = nullptr;
  bool await_ready() const noexcept { return false; }
  template <class Promise>
  bool await_suspend(std::coroutine_handle<Promise> self) noexcept {
    found = self.promise().where;
    return false;
  }
  context &await_resume() const noexcept { return *found; }
};

template <class T> job<T> traced(const char *name, job<T> inner) {
  context &where = co_await current_context{};
  where.spans += name[0];
  co_return co_await std::move(inner);
}

template <class T> job<T> or_else(job<T> inner, T fallback) {
  try {
    co_return co_await std::move(inner);
  } catch (const std::exception &) {
    co_return fallback;
  }
}

struct tariff {
  virtual ~tariff() = default;
  virtual job<u64> price(u64 item) const = 0;
};

struct remote_tariff final : tariff {
  job<u64> price(u64 item) const override {
    co_await reschedule{};
    co_return item % 977;
  }
};

job<u64> reserve(u64 item) {
  co_await reschedule{};
  if (item % 499 == 0)
    throw std::out_of_range("sold out");
  co_return item >> 20;
}

job<std::string> receipt(u64 total) {
  co_return "#" + std::to_string(total % 9973);
}

job<u64> place_order(const tariff &prices, u64 item) {
  u64 total = co_await or_else(traced("reserve", reserve(item)), u64{0});
  total += co_await traced("price", prices.price(item));
  co_return hash_bytes(co_await traced("receipt", receipt(total)));
}

OUT_OF_LINE job<u64> customer(const tariff &prices, u64 id, u64 orders) {
  u64 digest = 0;
  for (u64 i = 0; i != orders; ++i)
    digest = mix(digest, co_await place_order(prices, mix(id, i + 1)));
  co_return digest;
}

int main(int argc, char **argv) {
  u64 orders = size_argument(argc, argv, 30'000), checksum = 0;
  context where;
  const remote_tariff prices;
  std::deque<job<u64>> customers;
  for (u64 id = 0; id != 40; ++id)
    customers.emplace_back(customer(prices, id, orders)).start(where);
  for (; !where.ready.empty(); where.ready.pop_front())
    where.ready.front().resume();
  for (const job<u64> &finished : customers)
    checksum = mix(checksum, finished.take());
  return report(mix(checksum, where.spans));
}
