#include "service.hpp"
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>

namespace http = boost::beast::http;
using Request = http::request<http::empty_body>;

static asio::awaitable<void> respond(asio::ip::tcp::socket &socket,
                                     Storage &storage, const Request &request) {
  Reply reply = co_await route(storage, request.target());
  http::response<http::string_body> response(
      http::status(reply.status), request.version(), std::move(reply.body));
  response.set(http::field::content_type, "application/json");
  response.keep_alive(request.keep_alive());
  response.prepare_payload();
  co_await http::async_write(socket, response, asio::use_awaitable);
}

asio::awaitable<void> serve(asio::ip::tcp::socket socket, Storage &storage,
                            std::uint64_t &served) {
  boost::beast::flat_buffer buffer;
  for (bool stays_open = true; stays_open; ++served) {
    Request request;
    co_await http::async_read(socket, buffer, request, asio::use_awaitable);
    co_await respond(socket, storage, request);
    stays_open = request.keep_alive();
  }
}
