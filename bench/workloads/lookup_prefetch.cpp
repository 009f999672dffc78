// Sixteen interleaved binary searches that suspend after each prefetch.
// small-size: 200
#include "bench.hpp"
#include "scheduler.hpp"

task<u64> lower_bound(scheduler &loop, const std::vector<unsigned> &keys,
                      unsigned wanted) {
  const unsigned *base = keys.data();
  for (std::size_t length = keys.size(); length > 1;) {
    std::size_t half = length / 2;
    __builtin_prefetch(base + half);
    co_await loop.yield();
    base += (base[half] <= wanted) * half;
    length -= half;
  }
  co_return base - keys.data();
}

task<> lane(scheduler &loop, const std::vector<unsigned> &keys, u64 id,
            u64 lookups, u64 &sum) {
  for (u64 i = 0; i < lookups; ++i) {
    u64 index = co_await lower_bound(loop, keys, mix(id, i << 4) % (3 << 22));
    sum += index;
  }
}

int main(int argc, char **argv) {
  u64 lookups = size_argument(argc, argv, 80'000), sum = 0;
  std::vector<unsigned> keys(1 << 22);
  for (unsigned i = 0; i < keys.size(); ++i)
    keys[i] = 3 * i;
  scheduler loop;
  for (u64 id = 0; id < 16; ++id)
    spawn(lane(loop, keys, id, lookups, sum));
  loop.run();
  return report(sum);
}
