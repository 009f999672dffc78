// In-order walk of a binary tree by a generator that calls itself.
// small-size: 2
#include <vector>

#include "bench.hpp"
#include "generator.hpp"

struct node {
  u64 key;
  const node *left, *right;
};

generator<u64> walk(const node *root) {
  if (root->left)
    for (u64 key : walk(root->left))
      co_yield key;
  co_yield root->key;
  if (root->right)
    for (u64 key : walk(root->right))
      co_yield key;
}

int main(int argc, char **argv) {
  u64 walks = size_argument(argc, argv, 400), checksum = 0;
  std::vector<node> nodes(8191);
  auto at = [&](u64 i) { return i < nodes.size() ? &nodes[i] : nullptr; };
  for (u64 i = 0; i < nodes.size(); ++i)
    nodes[i] = {mix(1, i), at(2 * i + 1), at(2 * i + 2)};
  for (u64 i = 0; i < walks; ++i)
    for (u64 key : walk(at(0)))
      checksum = mix(checksum, key);
  return report(checksum);
}
