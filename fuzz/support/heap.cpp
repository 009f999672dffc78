// No block is reused within a run, so a stale pointer always finds poison.
#include "heap.h"
#include "runtime.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

namespace {
enum class Source { Global, Pool };

struct Block {
  u8 *Start;
  u64 Size;
  Source From;
  bool OwnsPages;
  bool Freed;
};

constexpr u64 RedZone = 64, UnknownSize = ~0ul;
constexpr u8 FreshByte = 0xA5, FreedByte = 0xDD, RedZoneByte = 0xFB;
constexpr int MaxBlocks = 1 << 18;
/// Later blocks of a run are only poisoned, which bounds time and memory.
constexpr int MaxRevokedBlocks = 1024;

constexpr u64 ArenaSize = 256 << 20;
u8 *const Arena =
    static_cast<u8 *>(mmap(nullptr, ArenaSize, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
const u64 PageSize = getpagesize();
Block Blocks[MaxBlocks];
int NumBlocks;
u64 Used, LiveBytes;
HeapUse Use;
bool IsOpen, AllowsLeaks;
HeapOptions Mode;

u64 roundUp(u64 Value, u64 Unit) { return (Value + Unit - 1) / Unit * Unit; }

void protect(u8 *Start, u64 Size, int Access) {
  u64 Skew = (Start - Arena) % PageSize;
  if (mprotect(Start - Skew, Skew + Size, Access))
    fail("cannot protect the heap");
}

bool holdsOnly(const u8 *Start, u64 Size, u8 Byte) {
  return std::all_of(Start, Start + Size, [=](u8 B) { return B == Byte; });
}

void *allocate(u64 Size, Source From) {
  bool OwnsPages = Mode.Revokes && NumBlocks < MaxRevokedBlocks;
  u64 Offset = Used + (Mode.Generous ? 0 : NumBlocks % 4 * 16);
  Used = roundUp(Offset + Size + RedZone, OwnsPages ? PageSize : 64);
  if (Used > ArenaSize || NumBlocks == MaxBlocks)
    fail("out of memory");
  u8 *Start = Arena + Offset;
  std::memset(Start, FreshByte, Size);
  std::memset(Start + Size, RedZoneByte, RedZone);
  ASAN_POISON_MEMORY_REGION(Start + Size, RedZone);
  Blocks[NumBlocks++] = {Start, Size, From, OwnsPages, false};
  ++Use.Allocations;
  Use.PeakBytes = std::max(Use.PeakBytes, LiveBytes += Size);
  return Start;
}

void release(void *Start, u64 Size, Source From) {
  Block *End = Blocks + NumBlocks;
  Block *B = std::partition_point(
      Blocks, End, [=](const Block &B) { return B.Start < Start; });
  if (B == End || B->Start != Start)
    fail("free of an address that was never allocated");
  if (B->Freed)
    fail("double free");
  if (B->From != From)
    fail("free through the wrong allocator");
  if (Size != UnknownSize && Size != B->Size)
    fail("free with the wrong size");
  B->Freed = true;
  LiveBytes -= B->Size;
  std::memset(Start, FreedByte, B->Size);
  ASAN_POISON_MEMORY_REGION(Start, B->Size);
  if (B->OwnsPages)
    protect(B->Start, B->Size, PROT_NONE);
}

void releaseGlobal(void *Start, u64 Size) {
  if (!IsOpen)
    std::free(Start);
  else if (Start)
    release(Start, Size, Source::Global);
}
} // namespace

void openHeap(HeapOptions Options) {
  IsOpen = true;
  AllowsLeaks = false;
  Mode = Options;
  NumBlocks = 0;
  Used = 0;
}

void closeHeap() {
  IsOpen = false;
  if (Mode.Revokes)
    protect(Arena, Used, PROT_READ | PROT_WRITE);
  ASAN_UNPOISON_MEMORY_REGION(Arena, Used);
  for (const Block *B = Blocks; B != Blocks + NumBlocks; ++B) {
    if (!B->Freed && !AllowsLeaks)
      fail("leaked block");
    if (B->Freed && !holdsOnly(B->Start, B->Size, FreedByte))
      fail("write to a freed block");
    if (!holdsOnly(B->Start + B->Size, RedZone, RedZoneByte))
      fail("write past the end of a block");
  }
}

HeapOptions getHeapOptions() { return Mode; }
HeapUse heapUse() { return Use; }

void allowLeaks() noexcept { AllowsLeaks = true; }

void *poolAllocate(u64 Size) noexcept { return allocate(Size, Source::Pool); }
void poolFree(void *Start) noexcept {
  release(Start, UnknownSize, Source::Pool);
}
void poolFreeSized(void *Start, u64 Size) noexcept {
  release(Start, Size, Source::Pool);
}

void *operator new(u64 Size) {
  return IsOpen ? allocate(Size, Source::Global) : std::malloc(Size);
}
void *operator new(u64 Size, const std::nothrow_t &) noexcept {
  return memoryIsShort() ? nullptr : operator new(Size);
}
void operator delete(void *Start) noexcept {
  releaseGlobal(Start, UnknownSize);
}
void operator delete(void *Start, u64 Size) noexcept {
  releaseGlobal(Start, Size);
}
