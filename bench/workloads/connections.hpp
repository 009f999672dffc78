// The protocol steps shared by connections.cpp and connections_limit.cpp.
#pragma once
#include <cstring>
#include <span>
#include <string>

#include "bench.hpp"

struct credentials {
  u64 user;
  char token[120];
};

OUT_OF_LINE inline void receive_bytes(std::span<char> buffer, u64 seed) {
  std::memset(buffer.data(), 'a' + seed % 26, buffer.size());
  escape(buffer.data());
}

OUT_OF_LINE inline u64 digest(std::span<const char> buffer) {
  escape(buffer.data());
  return mix(buffer.size(), buffer.front() + buffer.back());
}

OUT_OF_LINE inline credentials parse_hello(std::span<const char> hello,
                                           u64 id) {
  credentials parsed{mix(id, digest(hello)), {}};
  receive_bytes(parsed.token, parsed.user);
  return parsed;
}

OUT_OF_LINE inline std::string status_line(u64 code) {
  return "OK " + std::to_string(code % 1000);
}
