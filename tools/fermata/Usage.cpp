// Sums up the fields of a frame. LiveBytes first holds the change at each
// suspend, and a prefix sum then turns the changes into totals.

#include "Usage.h"
#include <numeric>

using namespace llvm;
using namespace fermata;

Usage::Usage(const CoroutineRecord &C) : LiveBytes(C.Suspends.size() + 1) {
  uint64_t Reach = 0;
  auto PadTo = [&](uint64_t Offset) {
    if (Reach < Offset)
      Padding.append({Point(Reach), Point(Offset)});
  };
  for (const FieldRecord &F : C.Fields) {
    PadTo(F.Offset);
    Reach = std::max(Reach, F.Offset + F.Size);
    for (Segment S : F.Live.segments()) {
      LiveBytes[S.Begin] += F.Size;
      LiveBytes[S.End] -= F.Size;
    }
  }
  PadTo(C.FrameSize);

  LiveBytes.pop_back();
  std::partial_sum(LiveBytes.begin(), LiveBytes.end(), LiveBytes.begin());
  if (!LiveBytes.empty())
    Peak = max_element(LiveBytes) - LiveBytes.begin();
}
