// Starts with all children placed, and takes away one after another from the
// wait that sets the frame's size. The best of the choices on the way wins.

#include "Optimize/Elide/CostModel.h"
#include <algorithm>
#include <set>

using namespace fermata;

namespace {
/// The bytes at each wait, for the children that are still placed.
class Occupancy {
public:
  explicit Occupancy(const CostModel &Model);

  void remove(unsigned Child);
  /// The placed child that gains least by lying where the frame is fullest.
  std::optional<unsigned> findWorst();

  uint64_t size() const { return Sizes.empty() ? 0 : Sizes.rbegin()->first; }
  uint64_t idleInBody() const {
    return Uses.empty() ? 0 : size() - Uses.begin()->first;
  }
  /// Before the body starts and after it ends, all bytes are idle. That is
  /// accepted of a child that the whole body is spent waiting for.
  uint64_t idleOutsideBody() const { return size() - Constant; }
  double gainLessCost() const { return Worth + MeanUse - double(size()); }

private:
  using Ranking = std::set<std::pair<uint64_t, unsigned>>;

  void count(const CostModel::Child &C, int64_t Sign);
  double shareOfTime(const CostModel::Child &C) const;

  const CostModel &Model;
  /// For each wait, the bytes that must be reserved, and those surely in use.
  std::vector<uint64_t> SizeAt, UseAt;
  Ranking Sizes, Uses;
  /// For each wait, the children that may exist there, the worst last.
  std::vector<std::vector<unsigned>> Present;
  std::vector<bool> IsRemoved;
  size_t BodyWaits = 0;
  double AllWaits = 0, Worth = 0, MeanUse = 0;
  uint64_t Constant = 0;
};
} // namespace

Occupancy::Occupancy(const CostModel &Model)
    : Model(Model), SizeAt(Model.Waits.size()), UseAt(Model.Waits.size()),
      Present(Model.Waits.size()), IsRemoved(Model.Children.size()) {
  for (unsigned W = 0; W != Model.Waits.size(); ++W) {
    Sizes.emplace(0, W);
    if (!Model.Waits[W].IsInBody)
      continue;
    Uses.emplace(0, W);
    ++BodyWaits;
    AllWaits += Model.Waits[W].Frequency;
  }
  // A parent that skips all its waits still spends time at its first and last.
  AllWaits = std::max(AllWaits, 1.0);

  std::vector<double> Loss;
  for (const CostModel::Child &C : Model.Children) {
    count(C, 1);
    for (unsigned W : C.MayExist)
      Present[W].push_back(Loss.size());
    Loss.push_back(double(C.Size) * (1 - shareOfTime(C)) - C.Worth / AllWaits);
  }
  for (std::vector<unsigned> &Here : Present)
    std::ranges::stable_sort(Here, {}, [&](unsigned N) {
      return std::pair(Loss[N], Model.Children[N].Size);
    });
}

double Occupancy::shareOfTime(const CostModel::Child &C) const {
  double Waits = 0;
  for (unsigned W : C.MustExist)
    Waits += Model.Waits[W].IsInBody ? Model.Waits[W].Frequency : 0;
  return Waits / AllWaits;
}

/// Adds \p C if \p Sign is 1, and takes it away if that is -1.
void Occupancy::count(const CostModel::Child &C, int64_t Sign) {
  auto Change = [&](Ranking &Order, std::vector<uint64_t> &Bytes, unsigned W,
                    uint64_t By) {
    Order.erase({Bytes[W], W});
    Order.emplace(Bytes[W] += Sign * By, W);
  };
  for (unsigned W : C.MayExist)
    Change(Sizes, SizeAt, W, C.Size);
  size_t InBody = 0;
  for (unsigned W : C.MustExist)
    if (Model.Waits[W].IsInBody) {
      Change(Uses, UseAt, W, C.Size - std::min(C.Idle, C.Size));
      ++InBody;
    }
  if (C.AlwaysRuns && InBody && InBody == BodyWaits)
    Constant += Sign * C.Size;
  Worth += double(Sign) * C.Worth / AllWaits;
  MeanUse += double(Sign) * double(C.Size) * shareOfTime(C);
}

void Occupancy::remove(unsigned Child) {
  IsRemoved[Child] = true;
  count(Model.Children[Child], -1);
}

std::optional<unsigned> Occupancy::findWorst() {
  if (size() == 0)
    return std::nullopt;
  std::vector<unsigned> &Here = Present[Sizes.rbegin()->second];
  while (IsRemoved[Here.back()])
    Here.pop_back();
  return Here.back();
}

static std::optional<HeapReason> findBreach(const CostModel &Model,
                                            const Occupancy &Now) {
  if (Now.size() > Model.MaxSize)
    return HeapReason{Model.OverSize, 0, Now.size(), Model.MaxSize};
  if (Now.idleInBody() > Model.MaxIdle)
    return HeapReason{HeapReason::OverIdle, 0, Now.idleInBody(), Model.MaxIdle};
  // The margin lets children with a buffer of just that size follow each other.
  if (Now.idleOutsideBody() > Model.MaxIdle + Model.MaxIdle / 4)
    return HeapReason{HeapReason::OverIdle, 0, Now.idleOutsideBody(),
                      Model.MaxIdle};
  return std::nullopt;
}

CostModel::Choice CostModel::choose() const {
  Occupancy Now(*this);
  std::vector<std::pair<unsigned, HeapReason>> Removed;
  Choice Best;
  size_t BestRemoved = 0;
  std::optional<double> BestValue;
  while (true) {
    std::optional<HeapReason> Breach = findBreach(*this, Now);
    if (!Breach && (!BestValue || Now.gainLessCost() > *BestValue)) {
      BestValue = Now.gainLessCost();
      BestRemoved = Removed.size();
      Best.Size = Now.size();
      Best.Idle = std::max(Now.idleInBody(), Now.idleOutsideBody());
    }
    std::optional<unsigned> Worst = Now.findWorst();
    if (!Worst)
      break;
    Removed.emplace_back(*Worst,
                         Breach.value_or(HeapReason{HeapReason::NotWorthIt, 0,
                                                    Children[*Worst].Size}));
    Now.remove(*Worst);
  }
  Best.Refusals.resize(Children.size());
  for (size_t N = 0; N != BestRemoved; ++N)
    Best.Refusals[Removed[N].first] = Removed[N].second;
  return Best;
}
