// Size argument, checksum and pseudo-random numbers shared by every workload.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

// Marks a function that a real program would have in another translation unit.
#define OUT_OF_LINE __attribute__((noinline))

using u64 = std::uint64_t;

inline u64 size_argument(int argc, char **argv, u64 fallback) {
  return argc > 1 ? std::strtoull(argv[1], nullptr, 10) : fallback;
}

inline u64 mix(u64 state, u64 value) {
  state = (state ^ value) * 0x9e3779b97f4a7c15;
  return state ^ (state >> 29);
}

inline u64 hash_bytes(std::string_view bytes) {
  u64 hash = bytes.size();
  for (unsigned char byte : bytes)
    hash = hash * 31 + byte;
  return hash;
}

// Forces an object into memory, as passing it to a system call would.
inline void escape(const void *object) {
  asm volatile("" : : "r"(object) : "memory");
}

inline int report(u64 checksum) {
  std::printf("%016llx\n", static_cast<unsigned long long>(checksum));
  return 0;
}
