// Recursive descent that turns arithmetic into postfix. Yielding a generator
// splices it in, and the consumer resumes the innermost one directly.
// small-size: 60
#include "../workloads/bench.hpp"

#include <coroutine>
#include <exception>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

template <class T> class [[nodiscard]] recursive_generator {
public:
  class promise_type {
    using handle = std::coroutine_handle<promise_type>;

  public:
    recursive_generator get_return_object() noexcept {
      return recursive_generator(handle::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { error_ = std::current_exception(); }

    std::suspend_always yield_value(const T &value) noexcept {
      root_->value_ = &value;
      return {};
    }
    auto yield_value(recursive_generator &&nested) {
      struct splice : std::suspend_always {
        promise_type &child;
        bool await_ready() const noexcept { return child.self().done(); }
        void await_resume() const { child.rethrow_if_failed(); }
      };
      promise_type &child = nested.frame_.promise();
      child.root_ = root_;
      child.parent_ = this;
      root_->leaf_ = &child;
      child.self().resume();
      if (child.self().done())
        root_->leaf_ = this;
      return splice{{}, child};
    }

    void pull() {
      leaf_->self().resume();
      while (leaf_ != this && leaf_->self().done()) {
        leaf_ = leaf_->parent_;
        leaf_->self().resume();
      }
      rethrow_if_failed();
    }
    const T &value() const noexcept { return *value_; }

  private:
    handle self() noexcept { return handle::from_promise(*this); }
    void rethrow_if_failed() const {
      if (error_)
        std::rethrow_exception(error_);
    }

    const T *value_ = nullptr;
    promise_type *root_ = this, *leaf_ = this, *parent_ = nullptr;
    std::exception_ptr error_;
  };

  struct iterator {
    std::coroutine_handle<promise_type> root;
    bool operator==(std::default_sentinel_t) const noexcept {
      return root.done();
    }
    void operator++() { root.promise().pull(); }
    const T &operator*() const noexcept { return root.promise().value(); }
  };

  recursive_generator(recursive_generator &&other) noexcept
      : frame_(std::exchange(other.frame_, {})) {}
  ~recursive_generator() {
    if (frame_)
      frame_.destroy();
  }

  iterator begin() {
    frame_.promise().pull();
    return {frame_};
  }
  std::default_sentinel_t end() const noexcept { return {}; }

private:
  explicit recursive_generator(
      std::coroutine_handle<promise_type> frame) noexcept
      : frame_(frame) {}
  std::coroutine_handle<promise_type> frame_;
};

struct operation {
  char code;
  u64 operand;
};

class parser {
public:
  explicit parser(const char *text) : next_(text) {}

  recursive_generator<operation> sum() {
    co_yield product();
    while (*next_ == '+' || *next_ == '-') {
      char code = *next_++;
      co_yield product();
      co_yield operation{code, 0};
    }
  }

private:
  recursive_generator<operation> product() {
    co_yield factor();
    while (accept('*')) {
      co_yield factor();
      co_yield operation{'*', 0};
    }
  }

  recursive_generator<operation> factor() {
    if (accept('(')) {
      co_yield sum();
      accept(')');
      co_return;
    }
    u64 number = 0;
    while (*next_ >= '0' && *next_ <= '9')
      number = number * 10 + (*next_++ - '0');
    co_yield operation{'#', number};
  }

  bool accept(char c) {
    if (*next_ != c)
      return false;
    ++next_;
    return true;
  }

  const char *next_;
};

void write_expression(std::string &out, u64 &seed, int depth) {
  for (int term = 0; term < 3; ++term) {
    seed = mix(seed, 5);
    if (term > 0)
      out += "+-*"[seed % 3];
    if (depth > 0 && (term == 1 || seed % 5 < 2)) {
      out += '(';
      write_expression(out, seed, depth - 1);
      out += ')';
    } else {
      out += std::to_string(seed >> 54);
    }
  }
}

u64 evaluate(const std::string &text, std::vector<u64> &stack) {
  parser input(text.c_str());
  stack.clear();
  for (const operation &step : input.sum()) {
    if (step.code == '#') {
      stack.push_back(step.operand);
      continue;
    }
    u64 right = stack.back();
    stack.pop_back();
    u64 &left = stack.back();
    left = step.code == '+'   ? left + right
           : step.code == '-' ? left - right
                              : left * right;
  }
  return stack.back();
}

int main(int argc, char **argv) {
  u64 rounds = size_argument(argc, argv, 20'000), checksum = 0, seed = 1;
  std::string text;
  write_expression(text, seed, 6);
  std::vector<u64> stack;
  for (u64 i = 0; i < rounds; ++i)
    checksum = mix(checksum, evaluate(text, stack) + i);
  return report(checksum);
}
