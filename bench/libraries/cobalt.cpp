// Boost.Cobalt: the lazy task, or with -DEAGER the eager promise.
// needs: <boost/cobalt/task.hpp>
#include "job.hpp"
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/cobalt/generator.hpp>
#include <boost/cobalt/join.hpp>
#include <boost/cobalt/op.hpp>
#include <boost/cobalt/promise.hpp>
#include <boost/cobalt/spawn.hpp>
#include <boost/cobalt/task.hpp>
namespace asio = boost::asio;
namespace cobalt = boost::cobalt;
#ifdef EAGER
template <class T> using task = cobalt::promise<T>;
#else
template <class T> using task = cobalt::task<T>;
#endif
asio::io_context loop(1);
#define SUSPEND co_await asio::post(loop, cobalt::use_op)
#include "chain.inc"

task<void> fan_client(u64 id) {
  for (u64 i = 0; i < requests; ++i) {
    u64 key = id << 32 | i * 8;
    auto [a, b, c] =
        co_await cobalt::join(find(key), find(key + 1), find(key + 2));
    checksum += a + b + c;
  }
}
cobalt::generator<u64> rows(u64 key) {
  for (int k = 0;; ++k) {
    if (must_wait(key))
      SUSPEND;
    key = mix(key, k);
    if (k == 15)
      co_return key;
    co_yield key;
  }
}
task<void> agen_client(u64 id) {
  for (u64 i = 0; i < requests; ++i) {
    auto source = rows(id << 32 | i);
    while (source) {
      u64 row = co_await source;
      checksum += row;
    }
  }
}
cobalt::task<void> start(task<void> (*client)(u64), u64 id) {
  co_await client(id);
}
int main(int argc, char **argv) {
  read_arguments(argc, argv);
  auto client = part == "chain" ? chain_client
                : part == "far" ? far_client
                : part == "fan" ? fan_client
                                : agen_client;
  cobalt::this_thread::set_executor(loop.get_executor());
  // What co_main installs.
  cobalt::pmr::unsynchronized_pool_resource pool;
  cobalt::this_thread::set_default_resource(&pool);
  for (u64 id = 0; id < clients; ++id)
    cobalt::spawn(loop, start(client, id), asio::detached);
  loop.run();
  return report();
}
