// Boost.Asio's awaitable.
// needs: <boost/asio/awaitable.hpp>
#include "job.hpp"
// Boost 1.81 needs <utility> first.
#include <utility>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/experimental/awaitable_operators.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/use_awaitable.hpp>
namespace asio = boost::asio;
template <class T> using task = asio::awaitable<T>;
asio::io_context loop(1);
#define SUSPEND co_await asio::post(loop, asio::use_awaitable)
#include "chain.inc"

task<void> fan_client(u64 id) {
  using namespace asio::experimental::awaitable_operators;
  for (u64 i = 0; i < requests; ++i) {
    u64 key = id << 32 | i * 8;
    auto [a, b, c] = co_await (find(key) && find(key + 1) && find(key + 2));
    checksum += a + b + c;
  }
}
int main(int argc, char **argv) {
  read_arguments(argc, argv);
  auto client = part == "chain" ? chain_client
                : part == "far" ? far_client
                                : fan_client;
  for (u64 id = 0; id < clients; ++id)
    asio::co_spawn(loop, client(id), asio::detached);
  loop.run();
  return report();
}
