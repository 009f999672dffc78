// Many connections suspended at once; the memory per connection is what
// matters. Each phase has its own buffers, some in a block and some, as people
// write, not.
// small-size: 3000
#include "connections.hpp"
#include "scheduler.hpp"

task<> read_exactly(scheduler &loop, std::span<char> buffer, u64 seed) {
  co_await loop.yield();
  receive_bytes(buffer, seed);
}

task<u64> write_all(scheduler &loop, std::span<const char> buffer) {
  co_await loop.yield();
  co_return digest(buffer);
}

task<u64> write_line(scheduler &loop, std::string line) {
  co_return co_await write_all(loop, line);
}

task<u64> authenticate(scheduler &loop, credentials who) {
  co_await loop.yield();
  co_return mix(who.user, digest(who.token));
}

task<> connection(scheduler &loop, u64 id, u64 &checksum) {
  u64 state;
  {
    char hello[256];
    co_await read_exactly(loop, hello, id);
    state = co_await authenticate(loop, parse_hello(hello, id));
  }
  state += co_await write_line(loop, status_line(state));
  for (int request = 0; request < 3; ++request) {
    {
      char header[128];
      co_await read_exactly(loop, header, state);
      state += digest(header);
    }
    {
      char body[512];
      co_await read_exactly(loop, body, state);
      state += digest(body);
    }
    char reply[384];
    receive_bytes(reply, state);
    state += co_await write_line(loop, status_line(state));
    state += co_await write_all(loop, reply);
  }
  char log_record[200];
  receive_bytes(log_record, state);
  state += digest(log_record);
  state += co_await write_line(loop, "BYE");
  checksum = mix(checksum, state);
}

int main(int argc, char **argv) {
  u64 count = size_argument(argc, argv, 100'000), checksum = 0;
  scheduler loop;
  for (u64 id = 0; id < count; ++id)
    spawn(connection(loop, id, checksum));
  loop.run();
  return report(checksum);
}
