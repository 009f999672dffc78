// Service code: structs passed by value, a cache that mostly hits, try/catch
// and retry.
// small-size: 20
#include <array>
#include <stdexcept>
#include <string>

#include "bench.hpp"
#include "scheduler.hpp"

struct context {
  u64 trace_id, deadline;
  std::array<u64, 10> baggage;
};
struct request {
  u64 user;
  std::string path;
  std::array<u64, 8> arguments;
};
struct record {
  u64 version;
  std::array<u64, 11> columns;
};
struct response {
  int status;
  u64 etag;
  std::string body;
};

OUT_OF_LINE record make_record(u64 key) {
  record made{mix(key, 3), {}};
  made.columns.fill(key);
  return made;
}

task<record> load(scheduler &loop, context ctx, u64 key) {
  if (key % 4 == 0)
    co_await loop.yield();
  if (mix(key, ctx.trace_id) % 1000 == 0)
    throw std::runtime_error("unavailable");
  co_return make_record(key + ctx.deadline);
}

task<bool> authorize(scheduler &loop, context ctx, u64 user) {
  record account = co_await load(loop, ctx, user);
  co_return account.version % 16 != 0;
}

task<response> render(scheduler &loop, context ctx, request req) {
  record item = co_await load(loop, ctx, req.arguments[0]);
  record owner = co_await load(loop, ctx, item.version);
  record prices = co_await load(loop, ctx, owner.version + req.arguments[1]);
  co_return response{200, item.columns[2] + prices.columns[5],
                     std::move(req.path)};
}

task<response> handle(scheduler &loop, context ctx, request req) {
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      if (!co_await authorize(loop, ctx, req.user))
        co_return response{403, 0, "forbidden"};
      co_return co_await render(loop, ctx, req);
    } catch (const std::runtime_error &) {
      ++ctx.trace_id;
    }
    co_await loop.yield();
  }
  co_return response{503, 0, "unavailable"};
}

task<> client(scheduler &loop, u64 id, u64 requests, u64 &checksum) {
  for (u64 i = 0; i < requests; ++i) {
    u64 seed = mix(id, i << 16);
    request req{seed >> 8, "/items", {seed >> 16, seed >> 24}};
    response reply =
        co_await handle(loop, context{seed, i, {}}, std::move(req));
    checksum = mix(checksum, reply.status + reply.etag + reply.body.size());
  }
}

int main(int argc, char **argv) {
  u64 requests = size_argument(argc, argv, 5000), checksum = 0;
  scheduler loop;
  for (u64 id = 0; id < 256; ++id)
    spawn(client(loop, id, requests, checksum));
  loop.run();
  return report(checksum);
}
