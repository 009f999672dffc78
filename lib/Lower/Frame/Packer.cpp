// Finding the smallest packing is NP-hard. This file places the items by first
// fit in a few different orders and keeps the smallest result, which is nearly
// always optimal on real frames.

#include "Lower/Frame/Packer.h"
#include <algorithm>
#include <array>
#include <map>
#include <numeric>

using namespace fermata;

static uint64_t alignUp(uint64_t Offset, uint64_t Alignment) {
  return (Offset + Alignment - 1) & ~(Alignment - 1);
}

namespace {

/// The points at which a run of bytes is occupied. Unlike a Range, it accepts
/// new segments in any order, in logarithmic time.
class Schedule {
public:
  bool conflicts(const Range &Live) const {
    return std::ranges::any_of(Live.segments(), [&](Segment S) {
      auto It = BeginByEnd.upper_bound(S.Begin);
      return It != BeginByEnd.end() && It->second < S.End;
    });
  }

  void add(const Range &Live) {
    for (Segment S : Live.segments())
      BeginByEnd.emplace(S.End, S.Begin);
  }

private:
  std::map<Point, Point> BeginByEnd;
};

/// The frame, cut at the ends of every item placed so far. Each piece, a
/// column, has one Schedule for all its bytes. The last column is unbounded and
/// free.
class Columns {
public:
  /// The first aligned offset found whose bytes are free while \p Item is live.
  uint64_t firstFit(const PackItem &Item) const {
    uint64_t Offset = 0;
    auto It = ByOffset.begin();
    for (unsigned Probes = 0;
         It != ByOffset.end() && It->first < Offset + Item.Size; ++It) {
      if (++Probes == MaxProbes && ByOffset.size() > size_t{2} * MaxProbes) {
        It = std::prev(ByOffset.end(), MaxProbes);
        Offset = alignUp(It->first, Item.Alignment);
      }
      auto Next = std::next(It);
      if (Next != ByOffset.end() && Next->first > Offset &&
          It->second.conflicts(Item.Live))
        Offset = alignUp(Next->first, Item.Alignment);
    }
    return Offset;
  }

  void take(uint64_t Offset, const PackItem &Item) {
    auto End = splitAt(Offset + Item.Size);
    for (auto It = splitAt(Offset); It != End; ++It)
      It->second.add(Item.Live);
  }

  uint64_t size() const { return ByOffset.rbegin()->first; }

private:
  using Map = std::map<uint64_t, Schedule>;

  /// A search looks at this many columns from each end, which keeps packing
  /// linear when thousands of items are live together.
  static constexpr unsigned MaxProbes = 128;

  Map::iterator splitAt(uint64_t Offset) {
    auto It = std::prev(ByOffset.upper_bound(Offset));
    return ByOffset.try_emplace(It, Offset, It->second);
  }

  Map ByOffset{{0, {}}};
};

/// Items with a greater rank are placed first.
using Rank = std::array<uint64_t, 3>;
using Ranking = Rank (*)(const PackItem &);

/// A run of bytes whose boundaries no item crosses, so that its items can be
/// moved together.
struct Band {
  uint64_t Begin, End;
  std::vector<size_t> Items;
  bool IsFixed = false;
};

} // namespace

static Packing packInOrder(std::span<const PackItem> Items, Ranking RankOf) {
  std::vector<std::pair<bool, Rank>> Ranks;
  for (const PackItem &Item : Items)
    Ranks.emplace_back(Item.FixedOffset.has_value(), RankOf(Item));
  std::vector<size_t> Order(Items.size());
  std::iota(Order.begin(), Order.end(), 0);
  std::ranges::stable_sort(
      Order, [&](size_t A, size_t B) { return Ranks[A] > Ranks[B]; });

  Columns Frame;
  Packing Result{std::vector<uint64_t>(Items.size())};
  for (size_t I : Order) {
    const PackItem &Item = Items[I];
    Result.Offsets[I] =
        Item.FixedOffset ? *Item.FixedOffset : Frame.firstFit(Item);
    Frame.take(Result.Offsets[I], Item);
  }
  Result.Size = Frame.size();
  return Result;
}

/// A rank that is greater for items that become live earlier.
static uint64_t earliness(const PackItem &Item) {
  return Item.Live.empty() ? 0 : ~Item.Live.segments().front().Begin;
}

/// Cuts \p Packed into bands. Each begins and ends at a multiple of the largest
/// alignment, so that reordering bands keeps every item aligned.
static std::vector<Band> findBands(std::span<const PackItem> Items,
                                   const Packing &Packed) {
  uint64_t Unit = 1;
  for (const PackItem &Item : Items)
    Unit = std::max(Unit, Item.Alignment);
  std::vector<size_t> Order(Items.size());
  std::iota(Order.begin(), Order.end(), 0);
  std::ranges::stable_sort(Order, {},
                           [&](size_t I) { return Packed.Offsets[I]; });

  std::vector<Band> Bands;
  for (size_t I : Order) {
    uint64_t Reach = Bands.empty() ? 0 : Bands.back().End;
    if (Bands.empty() || Packed.Offsets[I] >= Reach)
      Bands.push_back({Reach, Reach, {}});
    Band &Last = Bands.back();
    Last.End =
        std::max(Reach, alignUp(Packed.Offsets[I] + Items[I].Size, Unit));
    Last.Items.push_back(I);
    Last.IsFixed |= Items[I].FixedOffset.has_value();
  }
  return Bands;
}

/// Moves small bands to the front. Scalars are accessed most often, and a small
/// offset has a shorter instruction encoding. The same items share bytes
/// afterwards, and the frame does not grow.
static void moveSmallItemsForward(std::span<const PackItem> Items,
                                  Packing &Packed) {
  std::vector<Band> Bands = findBands(Items, Packed);
  // A last band that is only partly filled stays last. Anywhere else it would
  // be padded to its full size, and the frame would grow.
  while (!Bands.empty() && Bands.back().End > Packed.Size)
    Bands.pop_back();
  std::span Movable(
      std::ranges::find_if(Bands.rbegin(), Bands.rend(), &Band::IsFixed).base(),
      Bands.end());
  uint64_t Next = Movable.empty() ? 0 : Movable.front().Begin;
  std::ranges::stable_sort(Movable, {},
                           [](const Band &B) { return B.End - B.Begin; });
  for (const Band &B : Movable) {
    for (size_t I : B.Items)
      Packed.Offsets[I] += Next - B.Begin;
    Next += B.End - B.Begin;
  }
  Packed.Size = 0;
  for (size_t I = 0; I != Items.size(); ++I)
    Packed.Size = std::max(Packed.Size, Packed.Offsets[I] + Items[I].Size);
}

Packing fermata::pack(std::span<const PackItem> Items) {
  static constexpr Ranking Rankings[] = {
      // Largest first. This order wins ties because it gives objects of equal
      // size the same offset, which lets LLVM merge the code that uses them.
      [](const PackItem &I) { return Rank{I.Size, I.Alignment, earliness(I)}; },
      [](const PackItem &I) {
        return Rank{I.Alignment, I.Live.length(), I.Size};
      },
      [](const PackItem &I) {
        return Rank{I.Live.length(), I.Alignment, I.Size};
      },
      [](const PackItem &I) { return Rank{I.Alignment, earliness(I), I.Size}; },
      [](const PackItem &I) {
        return Rank{I.Size % I.Alignment == 0, I.Alignment, I.Live.length()};
      },
  };
  Packing Best = packInOrder(Items, Rankings[0]);
  for (Ranking RankOf : std::span(Rankings).subspan(1))
    if (Packing Next = packInOrder(Items, RankOf); Next.Size < Best.Size)
      Best = std::move(Next);
  moveSmallItemsForward(Items, Best);
  return Best;
}
