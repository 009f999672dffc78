// Merges of sorted runs. Streams are pulled by next(), which returns an
// optional; they are kept in members, taken by reference, and made by lambdas.
// small-size: 300
#include "../workloads/bench.hpp"

#include <coroutine>
#include <optional>
#include <string>
#include <utility>

template <class T> class stream {
public:
  struct promise_type {
    std::optional<T> slot;
    stream get_return_object() { return stream(handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(T value) {
      slot = std::move(value);
      return {};
    }
    void return_void() { slot.reset(); }
    void unhandled_exception() { throw; }
  };
  using handle = std::coroutine_handle<promise_type>;

  stream(stream &&other) noexcept : self_(other.self_) {
    other.self_ = nullptr;
  }
  stream &operator=(stream &&other) noexcept {
    std::swap(self_, other.self_);
    return *this;
  }
  ~stream() {
    if (self_)
      self_.destroy();
  }
  std::optional<T> next() {
    if (self_.done())
      return std::nullopt;
    self_();
    return std::move(self_.promise().slot);
  }

private:
  explicit stream(handle self) : self_(self) {}
  handle self_;
};

stream<u64> sorted_run(u64 seed, unsigned length) {
  for (u64 key = 0; length; --length)
    co_yield key += 1 + mix(seed, length) % 16;
}

template <class T> struct cursor {
  explicit cursor(stream<T> from)
      : source(std::move(from)), head(source.next()) {}
  T pop() { return *std::exchange(head, source.next()); }

  stream<T> source;
  std::optional<T> head;
};

stream<u64> merged(stream<u64> first, stream<u64> second) {
  cursor left(std::move(first)), right(std::move(second));
  while (left.head || right.head)
    co_yield !right.head || (left.head && *left.head < *right.head)
        ? left.pop()
        : right.pop();
}

stream<std::string> labels(stream<u64> &keys) {
  while (std::optional<u64> key = keys.next())
    if (*key % 5 == 0)
      co_yield std::string(1 + *key % 9, char('a' + *key % 26));
}

OUT_OF_LINE u64 compact(u64 round) {
  auto distinct = [](stream<u64> keys) -> stream<u64> {
    u64 last = 0;
    while (std::optional<u64> key = keys.next())
      if (std::exchange(last, *key) != *key)
        co_yield *key;
  };
  stream<u64> keys =
      distinct(merged(sorted_run(round, 20), sorted_run(round + 1, 12)));
  stream<std::string> names = labels(keys);
  u64 digest = 0;
  while (std::optional<std::string> name = names.next())
    digest = mix(digest, hash_bytes(*name));
  return digest;
}

int main(int argc, char **argv) {
  u64 rounds = size_argument(argc, argv, 400'000), checksum = 0;
  for (u64 round = 0; round != rounds; ++round)
    checksum = mix(checksum, compact(round));
  return report(checksum);
}
