// A small shop's API in layers, each of which has a source file of its own:
// connections, routes, storage.
#pragma once
// Boost 1.81 needs <utility> first.
#include <utility>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <cstdint>
#include <string>
#include <string_view>

namespace asio = boost::asio;

struct User {
  std::uint64_t id;
  std::string name;
};

struct Order {
  std::uint64_t id, cents;
};

// Stands for a database behind a cache: one lookup in four has to wait.
class Storage {
public:
  asio::awaitable<User> user(std::uint64_t id);
  asio::awaitable<Order> order(std::uint64_t user, unsigned number);
  // Waits for a change that never comes, as a long poll does.
  asio::awaitable<void> next_change(std::uint64_t user);

private:
  asio::awaitable<std::uint64_t> row(std::uint64_t key);

  std::uint64_t lookups_ = 0;
};

struct Reply {
  unsigned status;
  std::string body;
};

// Answers /users/ID and /changes/ID.
asio::awaitable<Reply> route(Storage &storage, std::string_view target);

// Answers requests until the client closes, and adds their number to `served`.
asio::awaitable<void> serve(asio::ip::tcp::socket socket, Storage &storage,
                            std::uint64_t &served);
