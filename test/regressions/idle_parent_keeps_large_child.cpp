// A connection that idles must not hold the bytes of a large child that it
// seldom or never runs, or has finished with. Stock takes 64 to 96 bytes for
// each, and up to 1,024 more are allowed.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "Inputs/resources.h"

struct Connection {
  std::coroutine_handle<> waiting;
  int op = 0, parts = 0;
};

static Task upload(Connection &c) {
  char buffer[15000];
  fill(buffer, sizeof buffer);
  co_await ParkIn(c.waiting);
  co_return buffer[7];
}
static Task loop_in_branch(Connection &c) {
  for (;;) {
    co_await ParkIn(c.waiting);
    if (c.op == 7)
      for (int i = 0; i < c.parts; ++i)
        co_await upload(c);
  }
}
static Task unlikely_loop(Connection &c) {
  for (;;) {
    co_await ParkIn(c.waiting);
    while (c.op == 7) [[unlikely]]
      co_await upload(c);
  }
}
static Task each_request(Connection &c) {
  for (;;) {
    co_await ParkIn(c.waiting);
    co_await upload(c);
  }
}
static Task goodbye(Connection &c) {
  while (c.op != 7)
    co_await ParkIn(c.waiting);
  co_return co_await upload(c);
}
static Task handshake(Connection &c) {
  co_await upload(c);
  for (;;)
    co_await ParkIn(c.waiting);
}

int main() {
  for (auto *serve :
       {loop_in_branch, unlikely_loop, each_request, goodbye, handshake}) {
    Connection connection;
    Task task = hidden(serve)(connection);
    CHECK(last_size <= 1120, "a connection holds %zu bytes", last_size);
  }
}
