// A travel search whose tasks inherit a deadline and a trace from their caller
// through a base promise's await_transform, and unwind when time runs out.
// small-size: 3
#include "../workloads/bench.hpp"

#include <algorithm>
#include <array>
#include <coroutine>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

struct timer_wheel {
  static constexpr u64 span = 32;
  std::array<std::vector<std::coroutine_handle<>>, span> slots;
  u64 now = 0;

  void tick() {
    // Delays are shorter than the span, so no sleeper lands in this slot.
    auto &due = slots[++now % span];
    for (auto sleeper : due)
      sleeper.resume();
    due.clear();
  }
};

struct context {
  timer_wheel *clock = nullptr;
  u64 *trace = nullptr;
  u64 deadline = ~u64{0};
};
struct cancelled : std::exception {};
struct this_context {};
struct delay {
  u64 ticks;
};

template <class T> class task;

struct promise_base {
  context ambient;
  std::coroutine_handle<> parent;
  std::exception_ptr error;

  struct final_awaiter : std::suspend_always {
    template <class Promise>
    std::coroutine_handle<>
    await_suspend(std::coroutine_handle<Promise> self) noexcept {
      if (auto next = self.promise().parent)
        return next;
      return std::noop_coroutine();
    }
  };
  std::suspend_always initial_suspend() noexcept { return {}; }
  final_awaiter final_suspend() noexcept { return {}; }
  void unhandled_exception() noexcept { error = std::current_exception(); }

  template <class T> auto await_transform(task<T> &&child) {
    if (ambient.clock->now > ambient.deadline)
      throw cancelled();
    return child.bind(ambient);
  }
  auto await_transform(this_context) noexcept {
    struct reader : std::suspend_never {
      context *ambient;
      context &await_resume() const noexcept { return *ambient; }
    };
    return reader{{}, &ambient};
  }
  auto await_transform(delay wait) noexcept {
    struct sleeper : std::suspend_always {
      timer_wheel *clock;
      u64 due;
      void await_suspend(std::coroutine_handle<> self) const {
        clock->slots[due % timer_wheel::span].push_back(self);
      }
    };
    u64 ticks = std::clamp<u64>(wait.ticks, 1, timer_wheel::span - 1);
    return sleeper{{}, ambient.clock, ambient.clock->now + ticks};
  }
};

template <class T> class [[nodiscard]] task {
public:
  struct promise_type : promise_base {
    std::optional<T> value;
    task get_return_object() noexcept { return task(*this); }
    void return_value(T result) { value.emplace(std::move(result)); }
  };
  using handle = std::coroutine_handle<promise_type>;

  struct awaiter : std::suspend_always {
    handle child;
    handle await_suspend(std::coroutine_handle<> parent) const noexcept {
      child.promise().parent = parent;
      return child;
    }
    T await_resume() const { return take(child.promise()); }
  };

  task(task &&other) noexcept : frame_(std::exchange(other.frame_, {})) {}
  ~task() {
    if (frame_)
      frame_.destroy();
  }
  awaiter bind(const context &ambient) noexcept {
    frame_.promise().ambient = ambient;
    return {{}, frame_};
  }
  void start(const context &ambient) { bind(ambient).child.resume(); }
  bool done() const noexcept { return frame_.done(); }
  T get() { return take(frame_.promise()); }

private:
  explicit task(promise_type &self) : frame_(handle::from_promise(self)) {}
  static T take(promise_type &promise) {
    if (promise.error)
      std::rethrow_exception(promise.error);
    return std::move(*promise.value);
  }
  handle frame_;
};

class scoped_span {
public:
  scoped_span(const context &ambient, std::string_view name)
      : ambient_(ambient), name_(name), start_(ambient.clock->now) {}
  scoped_span(const scoped_span &) = delete;
  ~scoped_span() {
    *ambient_.trace += hash_bytes(name_) * (ambient_.clock->now - start_);
  }

private:
  const context &ambient_;
  std::string_view name_;
  u64 start_;
};

struct offer {
  u64 supplier, cents;
};

task<u64> to_euros(u64 cents, u64 currency) {
  if (currency == 0) // The one rate that is not cached.
    co_await delay{2};
  co_return (cents * (90 + currency * 7)) / 100;
}

task<offer> quote(u64 supplier, u64 route) {
  scoped_span span(co_await this_context{}, "quote");
  u64 reply = mix(supplier, route);
  co_await delay{1 + reply % 12};
  u64 cents = co_await to_euros(5'000 + (reply >> 20) % 40'000, supplier % 5);
  co_return offer{supplier, cents};
}

task<offer> cheapest(u64 route, u64 suppliers) {
  offer best{0, ~u64{0}};
  for (u64 i = 0; i < suppliers; ++i) {
    offer next = co_await quote(route % 17 + i, route);
    if (next.cents < best.cents)
      best = next;
  }
  co_return best;
}

task<u64> plan_trip(u64 traveller, u64 budget) {
  context &ambient = co_await this_context{};
  ambient.deadline = std::min(ambient.deadline, ambient.clock->now + budget);
  scoped_span span(ambient, "trip");
  offer outbound = co_await cheapest(mix(traveller, 1), 3);
  offer inbound = co_await cheapest(mix(traveller, 2), 3);
  offer hotel = co_await cheapest(outbound.supplier + traveller, 2);
  co_return mix(outbound.cents + inbound.cents + hotel.cents, hotel.supplier);
}

task<u64> session(u64 id, u64 searches) {
  u64 digest = id;
  for (u64 i = 0; i < searches; ++i) {
    try {
      u64 trip = co_await plan_trip(mix(id, i), 76);
      digest = mix(digest, trip);
    } catch (const cancelled &) {
      digest = mix(digest, i);
    }
  }
  co_return digest;
}

int main(int argc, char **argv) {
  u64 searches = size_argument(argc, argv, 1'000), checksum = 0;
  timer_wheel clock;
  std::vector<task<u64>> sessions;
  for (u64 id = 0; id < 256; ++id) {
    sessions.push_back(session(id, searches));
    sessions.back().start({&clock, &checksum});
  }
  u64 digests = 0;
  for (auto &running : sessions) {
    while (!running.done())
      clock.tick();
    digests = mix(digests, running.get());
  }
  return report(mix(checksum, digests));
}
