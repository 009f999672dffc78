// 64 clients call through five layers of tasks; the innermost really suspends.
// small-size: 200
#include "bench.hpp"
#include "scheduler.hpp"

task<u64> read_block(scheduler &loop, u64 block) {
  co_await loop.yield();
  co_return mix(block, 1);
}

task<u64> read_page(scheduler &loop, u64 page) {
  co_return co_await read_block(loop, page * 8) + page;
}

task<u64> find_row(scheduler &loop, u64 key) {
  u64 page = co_await read_page(loop, key >> 4);
  co_return mix(page, key);
}

task<u64> run_query(scheduler &loop, u64 key) {
  u64 row = co_await find_row(loop, key);
  if (row % 4 == 0)
    row += co_await find_row(loop, row);
  co_return row;
}

task<u64> serve(scheduler &loop, u64 request) {
  co_return co_await run_query(loop, mix(request, 2)) ^ request;
}

task<> client(scheduler &loop, u64 id, u64 requests, u64 &checksum) {
  for (u64 i = 0; i < requests; ++i) {
    u64 reply = co_await serve(loop, id << 32 | i);
    checksum = mix(checksum, reply);
  }
}

int main(int argc, char **argv) {
  u64 requests = size_argument(argc, argv, 70'000), checksum = 0;
  scheduler loop;
  for (u64 id = 0; id < 64; ++id)
    spawn(client(loop, id, requests, checksum));
  loop.run();
  return report(checksum);
}
