// Bank transfers in simulated time, on an event loop with a std::deque of ready
// work, a heap of timers and an asynchronous mutex. Results go to the awaiter.
// small-size: 60
#include "../workloads/bench.hpp"

#include <algorithm>
#include <array>
#include <coroutine>
#include <deque>
#include <exception>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

// The whole of a job's ownership, so that job itself needs no special members.
template <class Promise> class unique_handle {
public:
  explicit unique_handle(Promise &promise) noexcept
      : frame_(std::coroutine_handle<Promise>::from_promise(promise)) {}
  unique_handle(unique_handle &&other) noexcept
      : frame_(std::exchange(other.frame_, {})) {}
  ~unique_handle() {
    if (frame_)
      frame_.destroy();
  }
  std::coroutine_handle<Promise> get() const noexcept { return frame_; }
  Promise *operator->() const noexcept { return &frame_.promise(); }

private:
  std::coroutine_handle<Promise> frame_;
};

// Where a job leaves its outcome. It lives with whoever waits for the job.
struct completion {
  std::coroutine_handle<> waiter = std::noop_coroutine();
  std::exception_ptr error;
  u64 value = 0;
};

struct [[nodiscard]] job {
  struct promise_type {
    struct notify : std::suspend_always {
      std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().outcome->waiter;
      }
    };

    completion *outcome = nullptr;

    job get_return_object() noexcept { return {unique_handle(*this)}; }
    std::suspend_always initial_suspend() noexcept { return {}; }
    notify final_suspend() noexcept { return {}; }
    void return_value(u64 value) const noexcept { outcome->value = value; }
    void unhandled_exception() const noexcept {
      outcome->error = std::current_exception();
    }
  };

  struct awaiter : std::suspend_always {
    std::coroutine_handle<promise_type> child;
    completion outcome;

    std::coroutine_handle<>
    await_suspend(std::coroutine_handle<> self) noexcept {
      outcome.waiter = self;
      child.promise().outcome = &outcome;
      return child;
    }
    u64 await_resume() const {
      if (outcome.error)
        std::rethrow_exception(outcome.error);
      return outcome.value;
    }
  };

  awaiter operator co_await() const && noexcept {
    return {{}, frame.get(), {}};
  }

  unique_handle<promise_type> frame;
};

class event_loop {
public:
  u64 now() const noexcept { return now_; }
  void post(std::coroutine_handle<> work) { ready_.push_back(work); }

  void spawn(job work, completion &outcome) {
    work.frame->outcome = &outcome;
    post(work.frame.get());
    roots_.push_back(std::move(work));
  }

  auto sleep_for(u64 ticks) noexcept {
    struct awaiter {
      event_loop &loop;
      u64 deadline;
      bool await_ready() const noexcept { return deadline <= loop.now_; }
      void await_suspend(std::coroutine_handle<> self) {
        loop.timers_.push({deadline, loop.timers_set_++, self});
      }
      void await_resume() const noexcept {}
    };
    return awaiter{*this, now_ + ticks};
  }

  void run() {
    while (!ready_.empty() || expire_timer()) {
      std::coroutine_handle<> work = ready_.front();
      ready_.pop_front();
      work.resume();
    }
  }

private:
  struct timer {
    u64 deadline, order;
    std::coroutine_handle<> sleeper;
    bool operator>(const timer &other) const noexcept {
      return deadline != other.deadline ? deadline > other.deadline
                                        : order > other.order;
    }
  };

  bool expire_timer() {
    if (timers_.empty())
      return false;
    now_ = timers_.top().deadline;
    post(timers_.top().sleeper);
    timers_.pop();
    return true;
  }

  std::deque<std::coroutine_handle<>> ready_;
  std::priority_queue<timer, std::vector<timer>, std::greater<>> timers_;
  std::vector<job> roots_;
  u64 now_ = 0, timers_set_ = 0;
};

// Fair: unlocking hands the mutex to the longest waiter.
class async_mutex {
public:
  class guard {
  public:
    guard(async_mutex &mutex, event_loop &loop) noexcept
        : mutex_(mutex), loop_(loop) {}
    guard(const guard &) = delete;
    ~guard() { mutex_.unlock(loop_); }

  private:
    async_mutex &mutex_;
    event_loop &loop_;
  };

  struct lock_operation {
    async_mutex &mutex;
    event_loop &loop;
    std::coroutine_handle<> waiter = nullptr;
    lock_operation *next = nullptr;

    bool await_ready() noexcept { return !std::exchange(mutex.locked_, true); }
    void await_suspend(std::coroutine_handle<> self) noexcept {
      waiter = self;
      (mutex.first_ ? mutex.last_->next : mutex.first_) = this;
      mutex.last_ = this;
    }
    guard await_resume() const noexcept { return {mutex, loop}; }
  };

  lock_operation scoped_lock(event_loop &loop) noexcept {
    return {*this, loop};
  }

private:
  void unlock(event_loop &loop) {
    locked_ = first_ != nullptr;
    if (locked_)
      loop.post(std::exchange(first_, first_->next)->waiter);
  }

  bool locked_ = false;
  lock_operation *first_ = nullptr, *last_ = nullptr;
};

struct account {
  async_mutex mutex;
  u64 balance = 1000;
};
using ledger = std::array<account, 48>;

job write_journal(event_loop &loop, u64 entry) {
  std::array<u64, 6> record;
  for (u64 &word : record)
    word = entry = mix(entry, loop.now());
  escape(record.data());
  co_await loop.sleep_for(entry % 3);
  co_return record[1] ^ record[4];
}

job check_limit(const account &payer, u64 amount) {
  co_return std::min(amount, payer.balance / 2);
}

job transfer(event_loop &loop, ledger &accounts, u64 from, u64 to, u64 amount) {
  auto first = co_await accounts[std::min(from, to)].mutex.scoped_lock(loop);
  auto second = co_await accounts[std::max(from, to)].mutex.scoped_lock(loop);
  amount = co_await check_limit(accounts[from], amount);
  u64 receipt = co_await write_journal(loop, amount);
  accounts[from].balance -= amount;
  accounts[to].balance += amount;
  co_return receipt;
}

job teller(event_loop &loop, ledger &accounts, u64 seed, u64 transfers) {
  for (u64 i = 0; i < transfers; ++i) {
    seed = mix(seed, i + 1);
    u64 from = seed % accounts.size();
    u64 to =
        (from + 1 + (seed >> 32) % (accounts.size() - 1)) % accounts.size();
    seed ^= co_await transfer(loop, accounts, from, to, seed >> 56);
    co_await loop.sleep_for(seed % 4);
  }
  co_return seed;
}

int main(int argc, char **argv) {
  u64 transfers = size_argument(argc, argv, 20'000), checksum = 0;
  ledger accounts;
  std::array<completion, 64> outcomes;
  event_loop loop;
  for (u64 id = 0; id < outcomes.size(); ++id)
    loop.spawn(teller(loop, accounts, id, transfers), outcomes[id]);
  loop.run();
  for (const completion &outcome : outcomes)
    checksum = mix(checksum, outcome.value);
  return report(mix(checksum, loop.now()));
}
