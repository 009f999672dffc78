// A file without coroutines comes out as it does without the plugin.
//
// RUN: %stock_cxx -O0 -g -c %s -o %t.stock.o
// RUN: %stock_cxx -O0 -g -fpass-plugin=%plugin -c %s -o %t.o && cmp %t.stock.o %t.o
// RUN: %stock_cxx -O2 -g -c %s -o %t.stock.o
// RUN: %stock_cxx -O2 -g -fpass-plugin=%plugin -c %s -o %t.o && cmp %t.stock.o %t.o
// RUN: %stock_cxx -O2 -flto=thin -c %s -o %t.stock.o
// RUN: %stock_cxx -O2 -flto=thin -fpass-plugin=%plugin -c %s -o %t.o && cmp %t.stock.o %t.o

#include <algorithm>
#include <map>
#include <vector>

std::vector<int> frequent(const std::vector<int> &values) {
  std::map<int, int> counts;
  std::vector<int> found;
  for (const int v : values)
    if (++counts[v] == 2)
      found.push_back(v);
  std::ranges::sort(found);
  return found;
}
