// Boost.Asio awaitables: framed echo over socket pairs, with posts and expired
// timers.
// needs: <boost/asio/awaitable.hpp>
// small-size: 20
#include <utility> // Older Boost.Asio uses std::exchange without including it.

#include <array>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/connect_pair.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

#include "bench.hpp"

namespace asio = boost::asio;
using asio::awaitable, asio::use_awaitable;
using stream = asio::local::stream_protocol::socket;
using frame = std::array<u64, 8>;

awaitable<frame> read_frame(stream &socket) {
  frame received;
  co_await asio::async_read(socket, asio::buffer(received), use_awaitable);
  co_return received;
}

awaitable<void> write_frame(stream &socket, frame sent) {
  co_await asio::async_write(socket, asio::buffer(sent), use_awaitable);
}

awaitable<u64> transform(u64 word) {
  if (word % 4 == 0)
    co_await asio::post(co_await asio::this_coro::executor, use_awaitable);
  co_return mix(word, 5);
}

awaitable<void> server(stream socket, u64 rounds) {
  for (u64 round = 0; round < rounds; ++round) {
    frame request = co_await read_frame(socket);
    for (u64 &word : request)
      word = co_await transform(word);
    co_await write_frame(socket, request);
  }
}

awaitable<void> client(stream socket, u64 id, u64 rounds, u64 &checksum) {
  asio::steady_timer timer(socket.get_executor());
  frame current{id, 1, 2, 3, 4, 5, 6, 7};
  for (u64 round = 0; round < rounds; ++round) {
    co_await write_frame(socket, current);
    current = co_await read_frame(socket);
    if (round % 16 == 0) {
      timer.expires_after(std::chrono::seconds(0));
      co_await timer.async_wait(use_awaitable);
    }
  }
  for (u64 word : current)
    checksum += word;
}

int main(int argc, char **argv) {
  u64 rounds = size_argument(argc, argv, 600), checksum = 0;
  asio::io_context io(1);
  for (u64 id = 0; id < 32; ++id) {
    stream near_end(io), far_end(io);
    asio::local::connect_pair(near_end, far_end);
    asio::co_spawn(io, server(std::move(far_end), rounds), asio::detached);
    asio::co_spawn(io, client(std::move(near_end), id, rounds, checksum),
                   asio::detached);
  }
  io.run();
  return report(checksum);
}
