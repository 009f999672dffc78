// A single-threaded run queue with spawn, when_all and a rendezvous channel.
// Queue nodes live inside awaiters, so only coroutine frames are allocated.
#pragma once
#include <cstddef>
#include <vector>

#include "task.hpp"

struct waiter {
  waiter *next = nullptr;
  std::coroutine_handle<> coroutine;
};

class wait_queue {
public:
  bool empty() const noexcept { return !head_; }
  void push(waiter *node) noexcept {
    node->next = nullptr;
    (head_ ? tail_->next : head_) = node;
    tail_ = node;
  }
  waiter *pop() noexcept { return std::exchange(head_, head_->next); }

private:
  waiter *head_ = nullptr;
  waiter *tail_ = nullptr;
};

class scheduler {
public:
  // Suspends the caller until everything already queued has had a turn.
  auto yield() noexcept {
    struct awaiter : waiter {
      scheduler &owner;
      bool await_ready() const noexcept { return false; }
      void await_suspend(std::coroutine_handle<> self) noexcept {
        coroutine = self;
        owner.post(this);
      }
      void await_resume() const noexcept {}
    };
    return awaiter{{}, *this};
  }
  void post(waiter *node) noexcept { ready_.push(node); }
  void run() {
    while (!ready_.empty())
      ready_.pop()->coroutine.resume();
  }

private:
  wait_queue ready_;
};

// A coroutine that starts at once and frees itself when it finishes.
struct detached {
  struct promise_type {
    detached get_return_object() noexcept { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::terminate(); }
  };
};

inline detached spawn(task<> work) { co_await work; }

// Counts down to zero, then queues the one coroutine that waits for it.
struct countdown : waiter {
  scheduler &owner;
  std::size_t remaining;

  void arrive() noexcept {
    if (--remaining == 0 && coroutine)
      owner.post(this);
  }
  bool await_ready() const noexcept { return remaining == 0; }
  void await_suspend(std::coroutine_handle<> self) noexcept {
    coroutine = self;
  }
  void await_resume() const noexcept {}
};

template <class T>
detached run_branch(task<T> &branch, T &result, countdown &done) {
  result = co_await branch;
  done.arrive();
}

template <class T>
task<std::vector<T>> when_all(scheduler &loop, std::vector<task<T>> branches) {
  std::vector<T> results(branches.size());
  countdown done{{}, loop, branches.size()};
  for (std::size_t i = 0; i < branches.size(); ++i)
    run_branch(branches[i], results[i], done);
  co_await done;
  co_return results;
}

template <class A, class B>
task<std::pair<A, B>> when_all(scheduler &loop, task<A> first, task<B> second) {
  std::pair<A, B> results;
  countdown done{{}, loop, 2};
  run_branch(first, results.first, done);
  run_branch(second, results.second, done);
  co_await done;
  co_return results;
}

// An unbuffered channel: whichever side arrives first waits for the other.
template <class T> class channel {
  struct party : waiter {
    channel &owner;
    T value;
  };

public:
  explicit channel(scheduler &loop) : loop_(loop) {}

  auto send(T value) {
    struct awaiter : party {
      bool await_ready() {
        if (this->owner.receivers_.empty())
          return false;
        this->owner.wake(this->owner.receivers_).value = std::move(this->value);
        return true;
      }
      void await_suspend(std::coroutine_handle<> self) noexcept {
        this->coroutine = self;
        this->owner.senders_.push(this);
      }
      void await_resume() const noexcept {}
    };
    return awaiter{{{}, *this, std::move(value)}};
  }

  auto receive() {
    struct awaiter : party {
      bool await_ready() {
        if (this->owner.senders_.empty())
          return false;
        this->value = std::move(this->owner.wake(this->owner.senders_).value);
        return true;
      }
      void await_suspend(std::coroutine_handle<> self) noexcept {
        this->coroutine = self;
        this->owner.receivers_.push(this);
      }
      T await_resume() { return std::move(this->value); }
    };
    return awaiter{{{}, *this, T{}}};
  }

private:
  party &wake(wait_queue &queue) noexcept {
    waiter *node = queue.pop();
    loop_.post(node);
    return static_cast<party &>(*node);
  }

  scheduler &loop_;
  wait_queue senders_, receivers_;
};
