// A framed protocol decoder. The awaiter holds a reference to its task, and
// starts the child by a plain resume, with a flag in place of symmetric
// transfer.
// small-size: 120
#include "../workloads/bench.hpp"

#include <array>
#include <coroutine>
#include <exception>
#include <utility>
#include <vector>

template <class T> class [[nodiscard]] lazy {
public:
  struct promise_type {
    struct final_awaitable : std::suspend_always {
      void await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        promise_type &promise = self.promise();
        if (std::exchange(promise.other_side_arrived, true))
          promise.continuation.resume();
      }
    };

    std::coroutine_handle<> continuation;
    std::exception_ptr error;
    T value{};
    // Whichever is second, the child's end or the parent's suspension,
    // continues the parent.
    bool other_side_arrived = false;

    lazy get_return_object() noexcept { return lazy(*this); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    final_awaitable final_suspend() noexcept { return {}; }
    void return_value(T result) noexcept { value = std::move(result); }
    void unhandled_exception() noexcept { error = std::current_exception(); }
  };

  lazy(lazy &&other) noexcept : frame_(std::exchange(other.frame_, {})) {}
  ~lazy() {
    if (frame_)
      frame_.destroy();
  }

  bool is_ready() const noexcept { return !frame_ || frame_.done(); }
  void start() const { frame_.resume(); }
  const T &result() const {
    if (frame_.promise().error)
      std::rethrow_exception(frame_.promise().error);
    return frame_.promise().value;
  }

  auto operator co_await() const noexcept {
    struct awaitable {
      const lazy &task;
      bool await_ready() const noexcept { return task.is_ready(); }
      bool await_suspend(std::coroutine_handle<> parent) const {
        task.start();
        promise_type &promise = task.frame_.promise();
        promise.continuation = parent;
        return !std::exchange(promise.other_side_arrived, true);
      }
      T await_resume() const { return task.result(); }
    };
    return awaitable{*this};
  }

private:
  explicit lazy(promise_type &promise) noexcept
      : frame_(std::coroutine_handle<promise_type>::from_promise(promise)) {}
  std::coroutine_handle<promise_type> frame_;
};

class byte_stream {
public:
  auto readable() noexcept {
    struct awaitable {
      byte_stream &stream;
      bool await_ready() const noexcept {
        return stream.next_ < stream.buffer_.size();
      }
      void await_suspend(std::coroutine_handle<> self) noexcept {
        stream.reader_ = self;
      }
      void await_resume() const noexcept {}
    };
    return awaitable{*this};
  }
  unsigned char take() noexcept { return buffer_[next_++]; }

  // Hands the next packet to a waiting reader; false if there is none.
  OUT_OF_LINE bool deliver(u64 &seed) {
    if (!reader_)
      return false;
    for (unsigned char &byte : buffer_)
      byte = (seed = mix(seed, 1)) >> 56;
    next_ = 0;
    std::exchange(reader_, {}).resume();
    return true;
  }

private:
  std::array<unsigned char, 48> buffer_{};
  std::size_t next_ = buffer_.size();
  std::coroutine_handle<> reader_;
};

lazy<unsigned> read_byte(byte_stream &in) {
  co_await in.readable();
  co_return in.take();
}

lazy<u64> read_varint(byte_stream &in) {
  u64 value = 0;
  for (unsigned shift = 0; shift < 63; shift += 7) {
    unsigned byte = co_await read_byte(in);
    value |= u64{byte & 127} << shift;
    if (byte < 128)
      break;
  }
  co_return value;
}

lazy<u64> read_blob(byte_stream &in) {
  std::array<char, 16> text;
  std::size_t length = co_await read_byte(in) % text.size();
  for (std::size_t i = 0; i < length; ++i) {
    co_await in.readable();
    text[i] = static_cast<char>(in.take());
  }
  co_return hash_bytes({text.data(), length});
}

lazy<u64> read_message(byte_stream &in) {
  u64 digest = 0;
  for (unsigned fields = 1 + co_await read_byte(in) % 4; fields > 0; --fields) {
    u64 tag = co_await read_varint(in);
    if (tag % 3 == 0)
      digest = mix(digest, co_await read_blob(in));
    else
      digest = mix(digest, co_await read_varint(in));
  }
  co_return digest;
}

lazy<u64> decode(byte_stream &in, u64 messages) {
  u64 digest = 0;
  for (u64 i = 0; i < messages; ++i) {
    lazy<u64> message = read_message(in);
    digest = mix(digest, co_await message);
  }
  co_return digest;
}

int main(int argc, char **argv) {
  u64 messages = size_argument(argc, argv, 20'000), checksum = 0, seed = 7;
  std::array<byte_stream, 32> streams;
  std::vector<lazy<u64>> decoders;
  decoders.reserve(streams.size());
  for (byte_stream &in : streams)
    decoders.emplace_back(decode(in, messages)).start();
  for (bool busy = true; busy;) {
    busy = false;
    for (byte_stream &in : streams)
      busy |= in.deliver(seed);
  }
  for (auto &decoder : decoders)
    checksum = mix(checksum, decoder.result());
  return report(checksum);
}
