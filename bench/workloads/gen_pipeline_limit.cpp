// gen_pipeline as one plain loop.
#include "bench.hpp"

int main(int argc, char **argv) {
  u64 rounds = size_argument(argc, argv, 600'000), checksum = 0;
  for (u64 round = 0; round < rounds; ++round)
    for (u64 x = round, left = 32; left; ++x)
      if (u64 value = x * x + round; value % 3 != 0) {
        checksum = mix(checksum, value);
        --left;
      }
  return report(checksum);
}
