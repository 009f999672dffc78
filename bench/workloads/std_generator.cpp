// std::generator (libstdc++ 14 or newer): flat, nested with elements_of, and
// under views.
// needs: <generator>
// std: c++23
// small-size: 1000
#include <generator>
#include <ranges>

#include "bench.hpp"

std::generator<u64> digits(u64 number) {
  for (; number; number /= 1000)
    co_yield number % 1000;
}

std::generator<u64> collatz(u64 n) {
  for (;; n = n % 2 ? 3 * n + 1 : n / 2)
    co_yield n;
}

std::generator<u64> record(u64 seed) {
  co_yield seed;
  co_yield std::ranges::elements_of(digits(mix(seed, 1)));
  co_yield std::ranges::elements_of(digits(mix(seed, 2)));
}

int main(int argc, char **argv) {
  u64 rounds = size_argument(argc, argv, 1'000'000), checksum = 0;
  auto even = [](u64 n) { return n % 2 == 0; };
  for (u64 round = 1; round <= rounds; ++round) {
    for (u64 value : digits(checksum))
      checksum += value;
    for (u64 value : record(round))
      checksum = mix(checksum, value);
    for (u64 value :
         collatz(round) | std::views::filter(even) | std::views::take(8))
      checksum = mix(checksum, value);
  }
  return report(checksum);
}
