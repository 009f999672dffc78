// libstdc++'s std::generator.
// std: c++23
// needs: <generator>
#include "job.hpp"
#include <generator>
using stream = std::generator<u64>;
stream values(u64 key) {
  for (int k = 0; k < 16; ++k)
    co_yield key = mix(key, k);
}
stream odd(stream in) {
  for (u64 v : in)
    if (v & 1)
      co_yield v;
}
stream mixed(stream in) {
  for (u64 v : in)
    co_yield mix(v, 3);
}
stream inner(u64 key) {
  co_yield key;
  co_yield std::ranges::elements_of(values(key));
}
stream middle(u64 key) {
  co_yield key;
  co_yield std::ranges::elements_of(inner(key + 1));
}
stream outer(u64 key) {
  co_yield key;
  co_yield std::ranges::elements_of(middle(key + 1));
}
void gen_client(u64 id) {
  for (u64 i = 0; i < requests; ++i)
    for (u64 v : values(id << 32 | i))
      checksum += v;
}
void pipe_client(u64 id) {
  for (u64 i = 0; i < requests; ++i)
    for (u64 v : mixed(odd(values(id << 32 | i))))
      checksum += v;
}
void nest_client(u64 id) {
  for (u64 i = 0; i < requests; ++i)
    for (u64 v : outer(id << 32 | i))
      checksum += v;
}
int main(int argc, char **argv) {
  read_arguments(argc, argv);
  auto client = part == "gen"    ? gen_client
                : part == "pipe" ? pipe_client
                                 : nest_client;
  for (u64 id = 0; id < clients; ++id)
    client(id);
  return report();
}
