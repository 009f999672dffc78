// The unaligned operator new guarantees only what -fnew-alignment says. A frame
// that needs more must come from the aligned operator new, or align itself.
//
// DEFINE: %{build} = %cached_cxx %s -o %t
// RUN: %{build} -fnew-alignment=8 -fcoro-aligned-allocation && %t
// RUN: %{build} -fnew-alignment=8 && %t
//
// The size of a frame that aligns itself is then no multiple of a word.
// RUN: %{build} -fnew-alignment=4 && %t
// RUN: %{build} -fnew-alignment=1 -mllvm -fermata-cache-bytes=301 && %t

#include "Inputs/job.h"
#include <cstring>
#include <new>

// Returns a block with the least alignment allowed, and a guard byte after it.
constexpr std::size_t header_size = 16 + __STDCPP_DEFAULT_NEW_ALIGNMENT__;

void *operator new(std::size_t size) {
  auto *header = static_cast<char *>(std::malloc(header_size + size + 1));
  std::memcpy(header, &size, sizeof size);
  header[header_size + size] = 'G';
  return header + header_size;
}

void operator delete(void *block) noexcept {
  char *header = static_cast<char *>(block) - header_size;
  std::size_t size;
  std::memcpy(&size, header, sizeof size);
  CHECK(header[header_size + size] == 'G', "a frame overran %zu bytes", size);
  std::free(header);
}

void operator delete(void *block, std::size_t) noexcept {
  operator delete(block);
}

int main() {
  for (int iteration = 0; iteration != 3; ++iteration) {
    burst(job<2, PlainFrame, 16>, 3);
    burst(job<3>, 3);
    burst(job<4>, 3);
    burst(job<5, PlainFrame, 32>, 3);
  }
}
