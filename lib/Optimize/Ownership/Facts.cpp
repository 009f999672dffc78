// Looks up, updates and intersects the facts of the ownership analysis.

#include "Optimize/Ownership/Facts.h"

using namespace llvm;
using namespace fermata;

/// The elements of \p Cells that belong to \p Base, at any offset.
template <typename Map> static auto entriesOf(Map &Cells, Value *Base) {
  return make_range(Cells.lower_bound({Base, INT64_MIN}),
                    Cells.upper_bound({Base, INT64_MAX}));
}

Fact Facts::memberOf(Value *Aggregate, int64_t Member) const {
  auto It = Values.find({Aggregate, Member});
  return It == Values.end() ? Fact() : It->second.Holds;
}

Fact Facts::valueOf(Value *V, const DataLayout &DL) const {
  if (isa<ConstantInt, ConstantPointerNull>(V))
    return Fact::number(V);
  if (isa<Constant>(V))
    return {};
  Location At = locationOf(V, DL);
  bool IsExact = true;
  for (; isa<GEPOperator>(At.Base); IsExact = false)
    At = locationOf(cast<GEPOperator>(At.Base)->getPointerOperand(), DL);
  // Each run of a dynamic alloca makes another variable, so none is followed.
  auto *Variable = dyn_cast<AllocaInst>(At.Base);
  Fact Known = Variable && Variable->isStaticAlloca()
                   ? Fact{Fact::Local, At.Base}
                   : memberOf(At.Base, HandleSlot::Itself);
  if (At.Base == V)
    return Known;
  if (Known.pointsToLocal() && (!IsExact || Known.Is == Fact::Inside))
    return {Fact::Inside, Known.Base};
  if (IsExact && (Known.Is == Fact::Handle || Known.Is == Fact::Local))
    return {Known.Is, Known.Base, Known.Offset + At.Offset};
  return {};
}

void Facts::define(Value *V, Fact New) {
  auto Old = entriesOf(Values, V);
  Values.erase(Old.begin(), Old.end());
  defineMember(V, HandleSlot::Itself, New);
}

void Facts::defineMember(Value *Aggregate, int64_t Member, Fact New) {
  if (New)
    Values[{Aggregate, Member}] = {New};
  else
    Values.erase({Aggregate, Member});
}

void Facts::copyMembers(Value *To, const Facts &Source, Value *From) {
  for (const auto &[At, Known] : to_vector(entriesOf(Source.Values, From)))
    Values[{To, At.Offset}] = Known;
}

void Facts::forgetValuesIf(function_ref<bool(Value *)> Forget) {
  std::erase_if(Values,
                [&](const auto &Entry) { return Forget(Entry.first.Base); });
}

Fact Facts::load(Location From, uint64_t Size) const {
  auto It = Memory.find(From);
  return It != Memory.end() && It->second.Size == Size ? It->second.Holds
                                                       : Fact();
}

void Facts::store(Location To, uint64_t Size, Fact New) {
  clobber(To, Size);
  if (New)
    Memory[To] = {New, Size};
}

void Facts::copy(Location To, Location From, uint64_t Size) {
  for (const auto &[At, Known] : to_vector(entriesOf(Memory, From.Base)))
    if (At.Offset >= From.Offset &&
        At.Offset - From.Offset + Known.Size <= Size)
      Memory[To + (At.Offset - From.Offset)] = Known;
}

void Facts::clobber(Location At, uint64_t Size) {
  for (const auto &[Old, Known] : to_vector(entriesOf(Memory, At.Base)))
    if (Old.Offset < At.Offset ? uint64_t(At.Offset - Old.Offset) < Known.Size
                               : uint64_t(Old.Offset - At.Offset) < Size)
      Memory.erase(Old);
}

void Facts::clobber(Value *Base) {
  auto Old = entriesOf(Memory, Base);
  Memory.erase(Old.begin(), Old.end());
}

void Facts::clobberIf(function_ref<bool(Value *)> Forget) {
  std::erase_if(Memory,
                [&](const auto &Entry) { return Forget(Entry.first.Base); });
}

bool Facts::knowsAnythingIn(Value *Base) const {
  return !entriesOf(Memory, Base).empty();
}

void Facts::forEachHandleIn(Value *Base,
                            function_ref<void(int64_t, int64_t)> Visit) const {
  for (const auto &[At, Known] : entriesOf(Memory, Base))
    if (Known.Holds.Is == Fact::Handle)
      Visit(At.Offset, Known.Holds.Offset);
}

void Facts::forgetHandle() {
  for (auto *Cells : {&Values, &Memory})
    std::erase_if(*Cells, [](const auto &Entry) {
      return Entry.second.Holds.Is == Fact::Handle ||
             Entry.second.Holds.Is == Fact::Entry;
    });
}

bool Facts::isComparableTo(const Facts &Other) const {
  return Followed == Other.Followed && IsDestroyed == Other.IsDestroyed;
}

template <typename Map> static auto isMissingFrom(const Map &Cells) {
  return [&Cells](const auto &Entry) {
    auto It = Cells.find(Entry.first);
    return It == Cells.end() || It->second != Entry.second;
  };
}

size_t Facts::countMissingFrom(const Facts &Other) const {
  return count_if(Values, isMissingFrom(Other.Values)) +
         count_if(Memory, isMissingFrom(Other.Memory)) +
         (Resumes > Other.Resumes);
}

void Facts::intersect(const Facts &Other) {
  std::erase_if(Values, isMissingFrom(Other.Values));
  std::erase_if(Memory, isMissingFrom(Other.Memory));
  Resumes = std::min(Resumes, Other.Resumes);
}
