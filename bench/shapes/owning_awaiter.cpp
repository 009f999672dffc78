// An RPC client with retries. Awaiting consumes a task: its handle moves into
// the awaiter, by way of the parent's await_transform, which lends its
// executor.
// small-size: 150
#include "../workloads/bench.hpp"

#include <coroutine>
#include <exception>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

class executor {
public:
  OUT_OF_LINE void add(std::coroutine_handle<> work) { queue_.push_back(work); }
  void drive() {
    std::vector<std::coroutine_handle<>> batch;
    while (!queue_.empty()) {
      batch.swap(queue_);
      for (auto work : batch)
        work.resume();
      batch.clear();
    }
  }

private:
  std::vector<std::coroutine_handle<>> queue_;
};

template <class T> class Task;
struct Reschedule {};

struct PromiseBase {
  struct FinalAwaiter : std::suspend_always {
    template <class Promise>
    std::coroutine_handle<>
    await_suspend(std::coroutine_handle<Promise> self) noexcept {
      return self.promise().continuation;
    }
  };
  struct RescheduleAwaiter : std::suspend_always {
    executor *target;
    void await_suspend(std::coroutine_handle<> self) const {
      target->add(self);
    }
  };

  std::coroutine_handle<> continuation;
  executor *runs_on = nullptr;

  std::suspend_always initial_suspend() noexcept { return {}; }
  FinalAwaiter final_suspend() noexcept { return {}; }
  template <class U> auto await_transform(Task<U> &&child) noexcept {
    return std::move(child).via(runs_on);
  }
  RescheduleAwaiter await_transform(Reschedule) noexcept {
    return {{}, runs_on};
  }
};

template <class T> class [[nodiscard]] Task {
public:
  struct promise_type : PromiseBase {
    std::optional<T> value;
    std::exception_ptr error;

    Task get_return_object() noexcept {
      return Task(handle::from_promise(*this));
    }
    void return_value(T result) { value.emplace(std::move(result)); }
    void unhandled_exception() noexcept { error = std::current_exception(); }
  };
  using handle = std::coroutine_handle<promise_type>;

  class Awaiter {
  public:
    explicit Awaiter(handle child) noexcept : child_(child) {}
    Awaiter(Awaiter &&other) noexcept
        : child_(std::exchange(other.child_, {})) {}
    ~Awaiter() {
      if (child_)
        child_.destroy();
    }

    bool await_ready() const noexcept { return false; }
    handle await_suspend(std::coroutine_handle<> parent) noexcept {
      child_.promise().continuation = parent;
      return child_;
    }
    // Frees the child here, not at the end of the parent's full expression.
    T await_resume() {
      Awaiter last_owner(std::move(*this));
      promise_type &promise = last_owner.child_.promise();
      if (!promise.value)
        std::rethrow_exception(promise.error);
      return std::move(*promise.value);
    }

  private:
    handle child_;
  };

  Task(Task &&other) noexcept : frame_(std::exchange(other.frame_, {})) {}
  ~Task() {
    if (frame_)
      frame_.destroy();
  }

  Awaiter via(executor *target) && noexcept {
    frame_.promise().runs_on = target;
    return Awaiter(std::exchange(frame_, {}));
  }

private:
  explicit Task(handle frame) noexcept : frame_(frame) {}
  handle frame_;
};

struct Reply {
  u64 status, body;
};

Task<u64> resolve(u64 service) { co_return mix(service, 53) % 5; }

Task<Reply> round_trip(u64 host, u64 payload) {
  u64 packet[8];
  for (u64 &word : packet)
    word = payload = mix(payload, host);
  escape(packet);
  co_await Reschedule{};
  if (packet[7] % 1024 == 0)
    throw std::runtime_error("connection reset");
  co_return Reply{packet[0] % 8, packet[3] ^ packet[5]};
}

Task<u64> call(u64 service, u64 payload) {
  u64 host = co_await resolve(service);
  for (u64 attempt = 0; attempt < 3; ++attempt) {
    try {
      Reply reply = co_await round_trip(host, payload + attempt);
      if (reply.status != 0)
        co_return reply.body;
    } catch (const std::runtime_error &) {
      ++host;
    }
  }
  co_return 0;
}

Task<u64> checkout(u64 cart) {
  u64 price = co_await call(1, cart);
  Task<u64> payment = call(2, price);
  co_return mix(price, co_await std::move(payment));
}

Task<u64> customer(u64 id, u64 orders) {
  u64 receipts = id;
  for (u64 i = 0; i < orders; ++i)
    receipts = mix(receipts, co_await checkout(id << 32 | i));
  co_return receipts;
}

int main(int argc, char **argv) {
  u64 orders = size_argument(argc, argv, 30'000), checksum = 0;
  executor loop;
  std::vector<Task<u64>::Awaiter> customers;
  customers.reserve(48);
  for (u64 id = 0; id < 48; ++id) {
    customers.push_back(customer(id, orders).via(&loop));
    loop.add(customers.back().await_suspend(std::noop_coroutine()));
  }
  loop.drive();
  for (auto &finished : customers)
    checksum = mix(checksum, finished.await_resume());
  return report(checksum);
}
