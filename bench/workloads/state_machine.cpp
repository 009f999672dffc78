// A long protocol script in one coroutine: 60 suspension points, few values
// live at each.
// small-size: 1
#include <string>

#include "bench.hpp"
#include "scheduler.hpp"

struct peer {
  scheduler &loop;
  u64 wire;

  // Sends a word and, one turn of the loop later, returns the answer.
  auto exchange(u64 word) {
    struct awaiter : waiter {
      peer &owner;
      u64 word;
      bool await_ready() const noexcept { return false; }
      void await_suspend(std::coroutine_handle<> self) noexcept {
        coroutine = self;
        owner.loop.post(this);
      }
      u64 await_resume() noexcept { return owner.wire = mix(owner.wire, word); }
    };
    return awaiter{{}, *this, word};
  }
};

OUT_OF_LINE std::string stage_name(int stage) {
  return "stage " + std::to_string(stage);
}

// Stands for twelve similar stages written out one after another.
#define STAGE(n)                                                               \
  {                                                                            \
    u64 offer = co_await remote.exchange(key + (n));                           \
    u64 nonce = co_await remote.exchange(offer >> (n));                        \
    double quota = 0.5 * (co_await remote.exchange(n) % 512);                  \
    if (nonce % 8 == 0) {                                                      \
      std::string name = stage_name(n);                                        \
      offer += co_await remote.exchange(name.size());                          \
      nonce += name.back();                                                    \
    }                                                                          \
    u64 proof = co_await remote.exchange(offer ^ nonce);                       \
    if (proof % 256 == 0)                                                      \
      co_return key;                                                           \
    key = mix(key + u64(quota), offer + nonce + proof);                        \
  }

task<u64> negotiate(peer &remote, u64 key) {
  STAGE(1);
  STAGE(2);
  STAGE(3);
  STAGE(4);
  STAGE(5);
  STAGE(6);
  STAGE(7);
  STAGE(8);
  STAGE(9);
  STAGE(10);
  STAGE(11);
  STAGE(12);
  co_return key;
}

task<> client(scheduler &loop, u64 id, u64 rounds, u64 &checksum) {
  peer remote{loop, id};
  for (u64 round = 0; round < rounds; ++round) {
    u64 key = co_await negotiate(remote, round);
    checksum = mix(checksum, key);
  }
}

int main(int argc, char **argv) {
  u64 rounds = size_argument(argc, argv, 100), checksum = 0;
  scheduler loop;
  for (u64 id = 0; id < 2000; ++id)
    spawn(client(loop, id, rounds, checksum));
  loop.run();
  return report(checksum);
}
