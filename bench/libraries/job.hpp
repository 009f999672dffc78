// The job that every program here runs: `program PART [REQUESTS_PER_CLIENT]`.
// bench/README.md describes the parts. The checksum is a sum, so it is the same
// for every library and schedule.
#pragma once
#include <coroutine>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

using u64 = std::uint64_t;
inline constexpr u64 clients = 16;
inline u64 checksum, requests;
inline std::string_view part;

inline u64 mix(u64 state, u64 value) {
  state = (state ^ value) * 0x9e3779b97f4a7c15;
  return state ^ (state >> 29);
}
inline bool must_wait(u64 key) { return mix(key, 7) % 4 == 0; }
template <class F> F *hidden(F *function) {
  asm("" : "+r"(function));
  return function;
}

inline void read_arguments(int argc, char **argv) {
  part = argc > 1 ? argv[1] : "chain";
  requests = argc > 2 ? std::strtoull(argv[2], nullptr, 10) : 1000;
}
inline int report() {
  std::printf("%016llx\n", (unsigned long long)checksum);
  return 0;
}
