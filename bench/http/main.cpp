// usage: server [THREADS]
//
// Listens on a free port of the loopback interface, and prints it. When its
// input ends, it prints how many requests it has served, and exits.
#include "service.hpp"
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <iostream>
#include <limits>
#include <thread>
#include <vector>

using asio::ip::tcp;

namespace {
// A connection stays on one thread.
struct Worker {
  Storage storage;
  std::uint64_t served = 0;
  asio::io_context loop{1};
  std::thread thread;
};
} // namespace

static asio::awaitable<void> accept_all(tcp::acceptor &door,
                                        std::vector<Worker> &workers) {
  for (;;)
    for (Worker &worker : workers) {
      tcp::socket socket(worker.loop);
      co_await door.async_accept(socket, asio::use_awaitable);
      asio::co_spawn(worker.loop,
                     serve(std::move(socket), worker.storage, worker.served),
                     asio::detached);
    }
}

int main(int argc, char **argv) {
  std::vector<Worker> workers(argc > 1 ? std::max(std::stoi(argv[1]), 1) : 1);
  tcp::acceptor door(workers[0].loop, {asio::ip::address_v4::loopback(), 0});
  asio::co_spawn(workers[0].loop, accept_all(door, workers), asio::detached);
  for (Worker &worker : workers)
    worker.thread = std::thread([&loop = worker.loop] {
      auto keeps_running = asio::make_work_guard(loop);
      loop.run();
    });
  std::cout << door.local_endpoint().port() << '\n' << std::flush;

  std::cin.ignore(std::numeric_limits<std::streamsize>::max());
  std::uint64_t served = 0;
  for (Worker &worker : workers) {
    worker.loop.stop();
    worker.thread.join();
    served += worker.served;
  }
  std::cout << served << '\n' << std::flush;
  // The first loop holds a socket of another while it waits to accept.
  door.close();
  workers[0].loop.restart();
  workers[0].loop.poll();
}
