// Validates endpoint strings with co_await as "return the error now". No
// coroutine here outlives its call.
// small-size: 6000
#include "../workloads/bench.hpp"

#include <coroutine>
#include <optional>
#include <string>
#include <vector>

enum class errc : unsigned char {
  none,
  empty,
  not_a_digit,
  out_of_range,
  missing_separator
};

template <class T> class [[nodiscard]] expected {
public:
  expected(T value) : value_(value) {}
  expected(errc error) : error_(error) {}
  explicit operator bool() const noexcept { return error_ == errc::none; }
  const T &operator*() const noexcept { return value_; }
  errc error() const noexcept { return error_; }

private:
  T value_{};
  errc error_ = errc::none;
};

template <class T> class expected_promise {
  // Holds the result outside the frame. It is converted when the call returns.
  struct return_object {
    expected<T> result = errc::empty;
    explicit return_object(expected_promise &promise) noexcept {
      promise.result_ = &result;
    }
    return_object(const return_object &) = delete;
    operator expected<T>() const noexcept { return result; }
  };

  template <class U> struct unwrap {
    expected<U> operand;
    bool await_ready() const noexcept { return static_cast<bool>(operand); }
    void
    await_suspend(std::coroutine_handle<expected_promise> self) const noexcept {
      *self.promise().result_ = operand.error();
      self.destroy();
    }
    U await_resume() const noexcept { return *operand; }
  };

public:
  return_object get_return_object() noexcept { return return_object(*this); }
  std::suspend_never initial_suspend() noexcept { return {}; }
  std::suspend_never final_suspend() noexcept { return {}; }
  void return_value(expected<T> result) noexcept { *result_ = result; }
  void unhandled_exception() { throw; }

  template <class U> unwrap<U> await_transform(expected<U> operand) noexcept {
    return {operand};
  }
  template <class U>
  unwrap<U> await_transform(std::optional<U> operand) noexcept {
    return {operand ? expected<U>(*operand)
                    : expected<U>(errc::missing_separator)};
  }

private:
  expected<T> *result_ = nullptr;
};

template <class T, class... Arguments>
struct std::coroutine_traits<expected<T>, Arguments...> {
  using promise_type = expected_promise<T>;
};

std::optional<std::string_view> take_until(std::string_view &text,
                                           char separator) {
  std::size_t at = text.find(separator);
  if (at == std::string_view::npos)
    return std::nullopt;
  std::string_view head = text.substr(0, at);
  text.remove_prefix(at + 1);
  return head;
}

expected<unsigned> parse_digit(char c) {
  if (c < '0' || c > '9')
    return errc::not_a_digit;
  return static_cast<unsigned>(c - '0');
}

expected<unsigned> parse_number(std::string_view text, unsigned most) {
  if (text.empty())
    co_return errc::empty;
  unsigned value = 0;
  for (char c : text) {
    value = value * 10 + co_await parse_digit(c);
    if (value > most)
      co_return errc::out_of_range;
  }
  co_return value;
}

expected<unsigned> parse_address(std::string_view text) {
  unsigned address = 0;
  for (int i = 0; i < 3; ++i) {
    std::string_view octet = co_await take_until(text, '.');
    address = address << 8 | co_await parse_number(octet, 255);
  }
  co_return address << 8 | co_await parse_number(text, 255);
}

struct endpoint {
  unsigned address, port;
};

OUT_OF_LINE expected<endpoint> parse_endpoint(std::string_view text) {
  std::string_view host = co_await take_until(text, ':');
  unsigned address = co_await parse_address(host);
  unsigned port = co_await parse_number(text, 65535);
  co_return endpoint{address, port};
}

std::string make_line(u64 seed) {
  std::string line;
  for (char separator : {'.', '.', '.', ':'}) {
    seed = mix(seed, 1);
    line += std::to_string(seed % 264);
    line += separator;
  }
  line += std::to_string(seed % 70'000);
  if (seed % 7 == 0)
    line[(seed >> 8) % line.size()] = 'x';
  return line;
}

int main(int argc, char **argv) {
  u64 count = size_argument(argc, argv, 2'500'000), checksum = 0;
  std::vector<std::string> lines(64);
  for (u64 i = 0; i < lines.size(); ++i)
    lines[i] = make_line(i + 2);
  for (u64 i = 0; i < count; ++i) {
    expected<endpoint> parsed = parse_endpoint(lines[mix(i, 3) % lines.size()]);
    checksum =
        mix(checksum, parsed ? u64{(*parsed).address} << 16 | (*parsed).port
                             : static_cast<u64>(parsed.error()));
  }
  return report(checksum);
}
