#include "service.hpp"
#include <charconv>
#include <optional>

static std::optional<std::uint64_t> id_after(std::string_view prefix,
                                             std::string_view target) {
  if (!target.starts_with(prefix))
    return std::nullopt;
  std::uint64_t id = 0;
  auto [end, error] =
      std::from_chars(target.begin() + prefix.size(), target.end(), id);
  if (error != std::errc() || end != target.end())
    return std::nullopt;
  return id;
}

static asio::awaitable<std::uint64_t> total_spent(Storage &storage,
                                                  std::uint64_t user) {
  std::uint64_t cents = 0;
  for (unsigned number = 0; number != 4; ++number)
    cents += (co_await storage.order(user, number)).cents;
  co_return cents;
}

static asio::awaitable<Reply> show_user(Storage &storage, std::uint64_t id) {
  User user = co_await storage.user(id);
  std::uint64_t cents = co_await total_spent(storage, user.id);
  co_return Reply{200, R"({"name":")" + user.name + R"(","spent":)" +
                           std::to_string(cents) + "}\n"};
}

asio::awaitable<Reply> route(Storage &storage, std::string_view target) {
  if (std::optional<std::uint64_t> id = id_after("/users/", target))
    co_return co_await show_user(storage, *id);
  if (std::optional<std::uint64_t> id = id_after("/changes/", target)) {
    co_await storage.next_change(*id);
    co_return Reply{204, ""};
  }
  co_return Reply{404, "no such page\n"};
}
