// Recursive tasks that never wait for anything: the pure cost of call and
// return.
// small-size: 2
#include "bench.hpp"
#include "scheduler.hpp"

task<u64> fibonacci(unsigned n, u64 seed) {
  if (n < 2)
    co_return seed + n;
  u64 first = co_await fibonacci(n - 1, seed);
  u64 second = co_await fibonacci(n - 2, seed);
  co_return first + second;
}

task<> repeat(u64 rounds, u64 &checksum) {
  for (u64 round = 0; round < rounds; ++round) {
    u64 result = co_await fibonacci(20, round);
    checksum = mix(checksum, result);
  }
}

int main(int argc, char **argv) {
  u64 checksum = 0;
  spawn(repeat(size_argument(argc, argv, 500), checksum));
  return report(checksum);
}
