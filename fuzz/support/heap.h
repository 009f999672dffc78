// The runner's checking allocator.
#ifndef FUZZ_HEAP_H
#define FUZZ_HEAP_H

struct HeapOptions {
  /// Aligns blocks to 64 bytes, not just the 16 that operator new promises.
  bool Generous;
  /// Gives each block its own pages, which become inaccessible when freed.
  bool Revokes;
};

/// Starts a run.
void openHeap(HeapOptions Options);
/// Ends a run, and fails on a leak, an overrun or a write after free.
void closeHeap();
HeapOptions getHeapOptions();

/// Of all runs so far.
struct HeapUse {
  unsigned long Allocations, PeakBytes;
};
HeapUse heapUse();

#endif
