#include "service.hpp"
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/this_coro.hpp>
#include <boost/asio/use_awaitable.hpp>

asio::awaitable<std::uint64_t> Storage::row(std::uint64_t key) {
  if (++lookups_ % 4 == 0)
    co_await asio::post(co_await asio::this_coro::executor,
                        asio::use_awaitable);
  co_return (key * 0x9e3779b97f4a7c15) >> 48;
}

asio::awaitable<User> Storage::user(std::uint64_t id) {
  co_return User{id, "user " + std::to_string(co_await row(id))};
}

asio::awaitable<Order> Storage::order(std::uint64_t user, unsigned number) {
  std::uint64_t id = co_await row(user * 16 + number);
  co_return Order{id, co_await row(id)};
}

asio::awaitable<void> Storage::next_change(std::uint64_t user) {
  co_await row(user);
  asio::steady_timer timer(co_await asio::this_coro::executor,
                           std::chrono::hours(1));
  co_await timer.async_wait(asio::use_awaitable);
}
