// Warehouses and shoppers as actors with mailboxes, whose member and lambda
// coroutines take their frames from a pool and are destroyed while suspended.
// small-size: 8
#include "../workloads/bench.hpp"

#include <array>
#include <coroutine>
#include <cstddef>
#include <deque>
#include <exception>
#include <new>
#include <utility>
#include <vector>

class frame_pool {
public:
  ~frame_pool() {
    for (node *head : free_)
      while (head)
        ::operator delete(std::exchange(head, head->next));
  }
  void *allocate(std::size_t bytes) {
    std::size_t bin = (bytes + step - 1) / step;
    if (bin < free_.size() && free_[bin])
      return std::exchange(free_[bin], free_[bin]->next);
    return ::operator new(bin * step);
  }
  void release(void *block, std::size_t bytes) noexcept {
    std::size_t bin = (bytes + step - 1) / step;
    if (bin < free_.size())
      free_[bin] = new (block) node{free_[bin]};
    else
      ::operator delete(block);
  }

private:
  struct node {
    node *next;
  };
  static constexpr std::size_t step = 32;
  std::array<node *, 32> free_{};
};

inline frame_pool frames;
inline std::deque<std::coroutine_handle<>> runnable;

template <class T> struct result_slot {
  T value{};
  void return_value(T result) { value = std::move(result); }
  T take() { return std::move(value); }
};
template <> struct result_slot<void> {
  void return_void() noexcept {}
  void take() noexcept {}
};

template <class T = void> class [[nodiscard]] action {
public:
  struct promise_type : result_slot<T> {
    std::coroutine_handle<> caller = std::noop_coroutine();

    static void *operator new(std::size_t size) {
      return frames.allocate(size);
    }
    static void operator delete(void *block, std::size_t size) noexcept {
      frames.release(block, size);
    }
    struct to_caller : std::suspend_always {
      auto await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().caller;
      }
    };
    action get_return_object() noexcept { return action(*this); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    to_caller final_suspend() noexcept { return {}; }
    void unhandled_exception() noexcept { std::terminate(); }
  };

  action(action &&other) noexcept : frame_(std::exchange(other.frame_, {})) {}
  ~action() {
    if (frame_)
      frame_.destroy();
  }
  bool await_ready() const noexcept { return false; }
  auto await_suspend(std::coroutine_handle<> caller) noexcept {
    frame_.promise().caller = caller;
    return frame_;
  }
  T await_resume() { return frame_.promise().take(); }
  void schedule() { runnable.push_back(frame_); }

private:
  using handle = std::coroutine_handle<promise_type>;
  explicit action(promise_type &self) : frame_(handle::from_promise(self)) {}
  handle frame_;
};

template <class Message> class mailbox {
public:
  void post(Message message) {
    queue_.push_back(std::move(message));
    if (reader_)
      runnable.push_back(std::exchange(reader_, {}));
  }
  action<Message> receive() {
    while (queue_.empty())
      co_await park{{}, &reader_};
    Message message = std::move(queue_.front());
    queue_.pop_front();
    co_return message;
  }

private:
  struct park : std::suspend_always {
    std::coroutine_handle<> *slot;
    void await_suspend(std::coroutine_handle<> self) noexcept { *slot = self; }
  };
  std::deque<Message> queue_;
  std::coroutine_handle<> reader_;
};

struct request {
  u64 item, count;
  mailbox<u64> *reply_to;
};

class actor {
public:
  virtual ~actor() = default;
  virtual action<> run() = 0;
  mailbox<request> inbox;

protected:
  action<u64> ask(actor &peer, u64 item, u64 count) {
    peer.inbox.post({item, count, &replies_});
    co_return co_await replies_.receive();
  }

private:
  mailbox<u64> replies_;
};

struct factory final : actor {
  action<> run() override {
    for (u64 batch = 0;; ++batch) {
      request order = co_await inbox.receive();
      order.reply_to->post(order.count + mix(order.item, batch) % 8);
    }
  }
};

class warehouse final : public actor {
public:
  explicit warehouse(actor &supplier) : supplier_(supplier) {}
  action<> run() override {
    for (;;) {
      request order = co_await inbox.receive();
      order.reply_to->post(co_await sell(order.item % 16, order.count));
    }
  }

private:
  action<u64> sell(u64 shelf, u64 count) {
    if (stock_[shelf] < count) {
      u64 delivered = co_await ask(supplier_, shelf, 4 * count);
      stock_[shelf] += delivered;
    }
    stock_[shelf] -= count;
    co_return (100 + shelf + 60 / (1 + stock_[shelf])) * count;
  }
  actor &supplier_;
  std::array<u64, 16> stock_{};
};

class shopper final : public actor {
public:
  shopper(std::deque<warehouse> &shops, u64 id, u64 baskets)
      : receipts(id), shops_(shops), baskets_(baskets) {}
  action<> run() override {
    // Named, so that its captures outlive every call's frame.
    auto buy_basket = [this](u64 wish) -> action<u64> {
      u64 total = 0;
      for (u64 lines = 1 + wish % 4; lines > 0; --lines) {
        wish = mix(wish, lines);
        warehouse &shop = shops_[wish % shops_.size()];
        total += co_await ask(shop, wish >> 16, 1 + (wish >> 40) % 5);
      }
      co_return total;
    };
    for (u64 i = 0; i < baskets_; ++i) {
      u64 total = co_await buy_basket(mix(receipts, i));
      receipts = mix(receipts, total);
    }
  }
  u64 receipts;

private:
  std::deque<warehouse> &shops_;
  u64 baskets_;
};

int main(int argc, char **argv) {
  u64 baskets = size_argument(argc, argv, 4'000), checksum = 0;
  factory plant;
  std::deque<warehouse> shops;
  std::deque<shopper> shoppers;
  // Declared last, so that suspended frames die before their actors.
  std::vector<action<>> running;
  auto spawn = [&](actor &who) { running.emplace_back(who.run()).schedule(); };
  spawn(plant);
  for (u64 id = 0; id < 16; ++id)
    spawn(shops.emplace_back(plant));
  for (u64 id = 0; id < 256; ++id)
    spawn(shoppers.emplace_back(shops, id, baskets));
  for (; !runnable.empty(); runnable.pop_front())
    runnable.front().resume();
  for (const shopper &each : shoppers)
    checksum = mix(checksum, each.receipts);
  return report(checksum);
}
