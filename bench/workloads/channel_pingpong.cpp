// Pairs of long-lived coroutines exchange messages: suspend and resume, no
// allocation.
// small-size: 1000
#include <deque>

#include "bench.hpp"
#include "scheduler.hpp"

struct message {
  u64 sequence, payload;
};

task<> ping(channel<message> &out, channel<message> &in, u64 rounds,
            u64 &checksum) {
  u64 payload = 0;
  for (u64 sequence = rounds; sequence; --sequence) {
    co_await out.send({sequence, payload});
    payload = (co_await in.receive()).payload;
  }
  co_await out.send({0, 0});
  checksum = mix(checksum, payload);
}

task<> pong(channel<message> &in, channel<message> &out, u64 salt) {
  for (;;) {
    message received = co_await in.receive();
    if (received.sequence == 0)
      co_return;
    co_await out.send(
        {received.sequence, mix(received.payload, received.sequence + salt)});
  }
}

int main(int argc, char **argv) {
  u64 rounds = size_argument(argc, argv, 600'000), checksum = 0;
  scheduler loop;
  std::deque<channel<message>> channels;
  for (u64 pair = 0; pair < 32; ++pair) {
    auto &there = channels.emplace_back(loop);
    auto &back = channels.emplace_back(loop);
    spawn(ping(there, back, rounds, checksum));
    spawn(pong(there, back, pair));
  }
  loop.run();
  return report(checksum);
}
