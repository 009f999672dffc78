// Replaces the global allocator by one that counts, and checks each size.
#pragma once

#include "../../support/test_support.h"
#include <cstring>
#include <new>

// NOLINTBEGIN(misc-definitions-in-headers): one file of a program includes it.
std::atomic<long> news, live_blocks, live_bytes;
std::atomic<bool> is_out_of_memory;

[[gnu::noinline]] void *operator new(std::size_t size,
                                     const std::nothrow_t &) noexcept {
  auto *block = is_out_of_memory ? nullptr : (char *)std::malloc(size + 16);
  if (!block)
    return nullptr;
  std::memcpy(block, &size, sizeof size);
  ++news;
  ++live_blocks;
  live_bytes += size;
  return block + 16;
}

[[gnu::noinline]] void *operator new(std::size_t size) {
  if (void *block = operator new(size, std::nothrow))
    return block;
  throw std::bad_alloc();
}

static std::size_t size_of(void *block) {
  std::size_t size;
  std::memcpy(&size, (char *)block - 16, sizeof size);
  return size;
}

[[gnu::noinline]] void operator delete(void *block) noexcept {
  if (!block)
    return;
  --live_blocks;
  live_bytes -= size_of(block);
  std::memset(block, 0xdd, size_of(block));
  std::free((char *)block - 16);
}

[[gnu::noinline]] void operator delete(void *block, std::size_t size) noexcept {
  CHECK(!block || size == size_of(block), "a block of %zu deleted as %zu",
        size_of(block), size);
  operator delete(block);
}
// NOLINTEND(misc-definitions-in-headers)
