// A coroutine whose locals take turns in the same bytes. Every value tells its
// variable, so a debugger that shows another's is caught.

#include "../../support/test_support.h"

struct Tagged : PlainFrame {
  int tag = 9000;
};
struct Pair {
  long left, right;
};

static volatile long zero, sink;
extern "C" [[gnu::noinline]] void stop_here() { sink = 0; }
[[gnu::noinline]] static long make(long value) { return value + zero; }
[[gnu::noinline]] static void use(long value) { sink = value; }
[[gnu::noinline]] static void fill(long (&to)[4], long value) {
  for (long &element : to)
    element = value + zero;
}
[[gnu::noinline]] static void read(const long (&from)[4]) { sink = from[zero]; }

struct Server {
  long port = 9001;
  BasicSteps<Tagged> serve(long request);
};

[[gnu::noinline]] BasicSteps<Tagged> Server::serve(long request) {
  const long constant = 9002;
  long first = make(1111);
  co_await std::suspend_always{};
  stop_here();
  use(first); // The last use of first.
  long second = make(2222);
  co_await std::suspend_always{};
  stop_here();
  use(second);
  long early[4];
  fill(early, 3333);
  co_await std::suspend_always{};
  stop_here();
  read(early);
  long late[4];
  fill(late, 4444);
  Pair pair{make(5555), make(6666)};
  co_await std::suspend_always{};
  stop_here();
  read(late);
  use(pair.left);
  use(pair.right);
  for (long round = 0; round != zero + 2; ++round) {
    long square = make(7000 + round);
    co_await std::suspend_always{};
    stop_here();
    use(square);
  }
  use(request + port + constant);
  co_await std::suspend_always{};
}

extern "C" [[gnu::noinline]] void finished() { sink = 1; }

int main() {
  Server server;
  finish(server.serve(make(8888)));
  finished();
}
