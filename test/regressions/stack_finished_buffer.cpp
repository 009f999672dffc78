// A large local that stock keeps in the frame must not move to the machine
// stack. The buffer is in scope at a suspend, but is last used before it, and
// only by calls that do not capture it.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -Os %s -o %t && %t
// RUN: %fermata_cxx -O0 -g %s -o %t && %t

#include "Inputs/resources.h"

static Task count_lines(const char *path) {
  char buffer[256 << 10];
  std::FILE *file = std::fopen(path, "r");
  std::size_t size = std::fread(buffer, 1, sizeof buffer, file);
  std::fclose(file);
  long lines = 0;
  for (std::size_t i = 0; i < size; ++i)
    lines += buffer[i] == '\n';
  co_await Park();
  co_return long(size) + lines;
}

int main() {
  run_on_stack(64 << 10, [] {
    CHECK(run(hidden(count_lines)("/dev/zero")) == 256 << 10, "wrong result");
  });
}
