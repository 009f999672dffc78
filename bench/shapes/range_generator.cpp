// Sensor telemetry through generators that are views: they are piped into
// standard and home-made adaptors, zipped, and read in step by iterators.
// small-size: 4
#include "../workloads/bench.hpp"

#include <algorithm>
#include <array>
#include <coroutine>
#include <cstddef>
#include <iterator>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

template <class T>
class [[nodiscard]] sequence : public std::ranges::view_base {
public:
  struct promise_type {
    std::optional<T> current;

    sequence get_return_object() noexcept { return sequence(*this); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(T value) {
      current = std::move(value);
      return {};
    }
    void return_void() noexcept {}
    // The consumer is on the stack, so the exception can go straight to it.
    void unhandled_exception() { throw; }
    template <class U> void await_transform(U &&) = delete;
  };
  using handle = std::coroutine_handle<promise_type>;

  struct iterator {
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    handle frame;

    const T &operator*() const noexcept { return *frame.promise().current; }
    iterator &operator++() {
      frame.resume();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t) const { return frame.done(); }
  };

  sequence(sequence &&other) noexcept
      : frame_(std::exchange(other.frame_, {})) {}
  sequence &operator=(sequence &&other) noexcept {
    std::swap(frame_, other.frame_);
    return *this;
  }
  ~sequence() {
    if (frame_)
      frame_.destroy();
  }
  iterator begin() {
    frame_.resume();
    return {frame_};
  }
  std::default_sentinel_t end() const noexcept { return {}; }

private:
  explicit sequence(promise_type &self) : frame_(handle::from_promise(self)) {}
  handle frame_;
};

template <class Range> using element = std::ranges::range_value_t<Range>;

template <std::ranges::view Left, std::ranges::view Right>
sequence<std::pair<element<Left>, element<Right>>> zip(Left left, Right right) {
  auto first = left.begin();
  auto second = right.begin();
  for (; first != left.end() && second != right.end(); ++first, ++second)
    co_yield std::make_pair(*first, *second);
}

template <std::size_t N> struct sliding {};

// Each window is borrowed from the frame until the next one is asked for.
template <std::ranges::view Source, std::size_t N>
sequence<std::span<const element<Source>>> operator|(Source source,
                                                     sliding<N>) {
  std::array<element<Source>, N> ring{};
  std::size_t seen = 0;
  for (const auto &item : source) {
    ring[seen++ % N] = item;
    if (seen >= N)
      co_yield ring;
  }
}

struct packet {
  u64 header, payload;
};
struct sample {
  unsigned channel, level;
};

sequence<packet> receive(u64 sensor) {
  for (u64 serial = 0;; ++serial) {
    sensor = mix(sensor, serial + 1);
    co_yield packet{sensor >> 48, mix(sensor, 3)};
  }
}

sequence<sample> unpack(packet input) {
  for (unsigned i = 0; i < 2 + input.header % 3; ++i) {
    auto word = static_cast<unsigned>(input.payload >> (16 * i));
    co_yield sample{word & 3, (word >> 2) & 0x3ff};
  }
}

sequence<unsigned> levels(u64 sensor) {
  auto intact = [](const packet &input) { return input.header % 9 != 0; };
  for (const packet &input : receive(sensor) | std::views::filter(intact))
    for (const sample &reading : unpack(input))
      if (reading.channel != 0) // Channel 0 reports the battery.
        co_yield reading.level;
}

sequence<unsigned> smoothed(u64 sensor) {
  for (auto window : levels(sensor) | sliding<4>{}) {
    unsigned sum = 0;
    for (unsigned level : window)
      sum += level;
    co_yield sum / 4;
  }
}

struct alarm_event {
  u64 station, tick;
  unsigned gap;
};

// A station has two sensors, and reports when they disagree.
sequence<alarm_event> disagreements(u64 station, u64 ticks) {
  auto distance = [](const std::pair<unsigned, unsigned> &both) {
    auto [low, high] = std::minmax(both.first, both.second);
    return high - low;
  };
  auto gaps = zip(smoothed(2 * station), smoothed(2 * station + 1)) |
              std::views::transform(distance) |
              std::views::take(static_cast<std::ptrdiff_t>(ticks));
  u64 tick = 0;
  for (unsigned gap : gaps) {
    if (gap > 200)
      co_yield alarm_event{station, tick, gap};
    ++tick;
  }
}

// Takes turns, so that one noisy station cannot hide the others.
template <class T> sequence<T> interleave(std::vector<sequence<T>> sources) {
  std::vector<typename sequence<T>::iterator> cursors;
  cursors.reserve(sources.size());
  for (auto &source : sources)
    cursors.push_back(source.begin());
  auto finished = [](auto cursor) { return cursor == std::default_sentinel; };
  do {
    std::erase_if(cursors, finished);
    for (auto &cursor : cursors) {
      co_yield *cursor;
      ++cursor;
    }
  } while (!cursors.empty());
}

int main(int argc, char **argv) {
  u64 shifts = size_argument(argc, argv, 1'500), checksum = 0;
  constexpr u64 stations = 96;
  for (u64 shift = 0; shift < shifts; ++shift) {
    std::vector<sequence<alarm_event>> feeds;
    feeds.reserve(stations);
    for (u64 i = 0; i < stations; ++i)
      feeds.push_back(disagreements(shift * stations + i, 8 + i % 16));
    for (const alarm_event &event : interleave(std::move(feeds)))
      checksum =
          mix(checksum, (event.station << 24) + (event.tick << 12) + event.gap);
  }
  return report(checksum);
}
