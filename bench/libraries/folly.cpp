// folly::coro. Its Task carries [[clang::coro_await_elidable]].
// needs: <folly/coro/Task.h>
#include "job.hpp"
#include <folly/coro/AsyncGenerator.h>
#include <folly/coro/Collect.h>
#include <folly/coro/CurrentExecutor.h>
#include <folly/coro/Generator.h>
#include <folly/coro/Task.h>
#include <folly/executors/ManualExecutor.h>
namespace fc = folly::coro;
template <class T> using task = fc::Task<T>;
#define SUSPEND co_await fc::co_reschedule_on_current_executor
#include "chain.inc"

task<void> fan_client(u64 id) {
  for (u64 i = 0; i < requests; ++i) {
    u64 key = id << 32 | i * 8;
    auto [a, b, c] =
        co_await fc::collectAll(find(key), find(key + 1), find(key + 2));
    checksum += a + b + c;
  }
}
task<void> fanvec_client(u64 id) {
  for (u64 i = 0; i < requests; ++i) {
    std::vector<task<u64>> branches;
    branches.reserve(8);
    for (u64 k = 0; k < 8; ++k)
      branches.push_back(find(id << 32 | (i * 8 + k)));
    for (u64 reply : co_await fc::collectAllRange(std::move(branches)))
      checksum += reply;
  }
}
fc::Generator<u64> values(u64 key) {
  for (int k = 0; k < 16; ++k)
    co_yield key = mix(key, k);
}
task<void> gen_client(u64 id) {
  for (u64 i = 0; i < requests; ++i)
    for (u64 value : values(id << 32 | i))
      checksum += value;
  co_return;
}
fc::AsyncGenerator<u64> rows(u64 key) {
  for (int k = 0; k < 16; ++k) {
    if (must_wait(key))
      SUSPEND;
    co_yield u64(key = mix(key, k));
  }
}
task<void> agen_client(u64 id) {
  for (u64 i = 0; i < requests; ++i) {
    auto source = rows(id << 32 | i);
    while (auto row = co_await source.next())
      checksum += *row;
  }
}
int main(int argc, char **argv) {
  read_arguments(argc, argv);
  auto client = part == "chain"    ? chain_client
                : part == "far"    ? far_client
                : part == "fan"    ? fan_client
                : part == "fanvec" ? fanvec_client
                : part == "gen"    ? gen_client
                                   : agen_client;
  folly::ManualExecutor loop;
  for (u64 id = 0; id < clients; ++id)
    co_withExecutor(&loop, client(id)).start([](auto &&) {});
  loop.drain();
  return report();
}
