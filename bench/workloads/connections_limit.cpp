// connections as one hand-written state machine whose buffers share a union.
#include <utility>

#include "connections.hpp"

struct connection {
  enum {
    hello,
    auth,
    greeting,
    header,
    body,
    status,
    reply,
    bye
  } phase = hello;
  int request = 0;
  connection *next = nullptr;
  u64 state;
  std::string line;
  union {
    char bytes[512];
    credentials who;
  };

  explicit connection(u64 id) : state(id) {}
  std::span<char> buffer(std::size_t size) { return {bytes, size}; }
  u64 read(std::size_t size) {
    receive_bytes(buffer(size), state);
    return digest(buffer(size));
  }

  // Runs up to the next suspension; false once the connection has closed.
  bool step() {
    switch (phase) {
    case hello:
      receive_bytes(buffer(256), state);
      who = parse_hello(buffer(256), state);
      phase = auth;
      return true;
    case auth:
      state = mix(who.user, digest(who.token));
      line = status_line(state);
      phase = greeting;
      return true;
    case greeting:
      state += digest(line);
      phase = header;
      return true;
    case header:
      state += read(128);
      phase = body;
      return true;
    case body:
      state += read(512);
      receive_bytes(buffer(384), state);
      line = status_line(state);
      phase = status;
      return true;
    case status:
      state += digest(line);
      phase = reply;
      return true;
    case reply:
      state += digest(buffer(384));
      phase = ++request < 3 ? header : bye;
      if (phase == bye)
        state += read(200), line = "BYE";
      return true;
    case bye:
      state += digest(line);
    }
    return false;
  }
};

int main(int argc, char **argv) {
  u64 count = size_argument(argc, argv, 100'000), checksum = 0;
  connection *head = nullptr, *tail = nullptr;
  auto post = [&](connection *ready) {
    ready->next = nullptr;
    (head ? tail->next : head) = ready;
    tail = ready;
  };
  for (u64 id = 0; id < count; ++id)
    post(new connection(id));
  while (head) {
    connection *ready = std::exchange(head, head->next);
    if (ready->step()) {
      post(ready);
    } else {
      checksum = mix(checksum, ready->state);
      delete ready;
    }
  }
  return report(checksum);
}
