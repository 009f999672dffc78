// Short iota | map | filter | take pipelines, built and drained many times.
// small-size: 2000
#include "bench.hpp"
#include "generator.hpp"

generator<u64> iota(u64 from) {
  for (;; ++from)
    co_yield from;
}

template <class F> generator<u64> map(generator<u64> source, F function) {
  for (u64 value : source)
    co_yield function(value);
}

template <class F> generator<u64> filter(generator<u64> source, F predicate) {
  for (u64 value : source)
    if (predicate(value))
      co_yield value;
}

generator<u64> take(generator<u64> source, unsigned count) {
  for (u64 value : source) {
    co_yield value;
    if (--count == 0)
      break;
  }
}

int main(int argc, char **argv) {
  u64 rounds = size_argument(argc, argv, 600'000), checksum = 0;
  for (u64 round = 0; round < rounds; ++round) {
    auto squares = map(iota(round), [round](u64 x) { return x * x + round; });
    auto kept = filter(std::move(squares), [](u64 x) { return x % 3 != 0; });
    for (u64 value : take(std::move(kept), 32))
      checksum = mix(checksum, value);
  }
  return report(checksum);
}
