// Scatter and gather: each search asks 16 shards, each shard asks two replicas.
// small-size: 300
#include <algorithm>

#include "bench.hpp"
#include "scheduler.hpp"

task<u64> ask_replica(scheduler &loop, u64 query, u64 replica) {
  for (u64 hops = 1 + (query + replica) % 3; hops; --hops)
    co_await loop.yield();
  co_return mix(query, replica);
}

task<u64> ask_shard(scheduler &loop, u64 query, u64 shard) {
  auto [primary, backup] =
      co_await when_all(loop, ask_replica(loop, query, 2 * shard),
                        ask_replica(loop, query, 2 * shard + 1));
  co_return std::max(primary, backup);
}

task<u64> search(scheduler &loop, u64 query) {
  std::vector<task<u64>> shards;
  shards.reserve(16);
  for (u64 shard = 0; shard < 16; ++shard)
    shards.push_back(ask_shard(loop, query, shard));
  u64 merged = 0;
  for (u64 hit : co_await when_all(loop, std::move(shards)))
    merged = mix(merged, hit);
  co_return merged;
}

task<> client(scheduler &loop, u64 first, u64 end, u64 &checksum) {
  for (u64 query = first; query < end; query += 8) {
    u64 merged = co_await search(loop, query);
    checksum = mix(checksum, merged);
  }
}

int main(int argc, char **argv) {
  u64 queries = size_argument(argc, argv, 70'000), checksum = 0;
  scheduler loop;
  for (u64 id = 0; id < 8; ++id)
    spawn(client(loop, id, queries, checksum));
  loop.run();
  return report(checksum);
}
