// Loads, stores and joins on abstract memory. Wherever one of them loses track
// of an address in the frames, it sets HasEscaped.

#include "Optimize/Fuse/MemoryState.h"

using namespace llvm;
using namespace fermata;

/// A ValueSet holds at most this many addresses, and this many constants.
static constexpr unsigned MaxValues = 6;

static bool isZero(Location Item) {
  Constant *Number = ValueSet::asConstant(Item);
  return Number && Number->isNullValue();
}

bool fermata::canHoldAddress(Type *T, const DataLayout &DL) {
  return DL.getAllocaAddrSpace() == 0 &&
         (T == PointerType::getUnqual(T->getContext()) ||
          T == DL.getIntPtrType(T->getContext()));
}

bool ValueSet::add(const ValueSet &More) {
  append_range(Items, More.Items);
  sort(Items);
  Items.erase(unique(Items), Items.end());
  bool Fits = count_if(Items, isAddress) <= MaxValues;
  if (Fits && count_if(Items, asConstant) <= MaxValues &&
      !is_contained(Items, Unknown))
    return true;
  erase_if(Items, [&](Location Item) { return !Fits || !isAddress(Item); });
  Items.insert(Items.begin(), Unknown);
  return Fits;
}

std::optional<Location> ValueSet::single() const {
  if (Items.size() != 1 || Items.front() == Unknown)
    return std::nullopt;
  return Items.front();
}

ValueSet ValueSet::withoutNull() const {
  ValueSet Rest = *this;
  erase_if(Rest.Items, isZero);
  return Rest;
}

ValueSet ValueSet::as(Type *T) const {
  ValueSet Typed;
  for (Location Item : Items) {
    if (isZero(Item))
      Item = {Constant::getNullValue(T)};
    else if (asConstant(Item) && Item.Base->getType() != T)
      Item = Unknown;
    std::ignore = Typed.add(ValueSet(Item)); // It has no more addresses.
  }
  return Typed;
}

SmallVector<std::pair<Location, MemoryState::Cell>, 2>
MemoryState::overlapping(Location At, uint64_t Size) const {
  SmallVector<std::pair<Location, Cell>, 2> Found;
  auto It = Cells.lower_bound(At);
  if (It != Cells.begin() &&
      std::prev(It)->first + std::prev(It)->second.Size > At)
    --It;
  for (; It != Cells.end() && It->first < At + Size; ++It)
    Found.push_back(*It);
  return Found;
}

ValueSet MemoryState::load(Location From, Type *T, const DataLayout &DL) {
  uint64_t Size = DL.getTypeStoreSize(T);
  auto Found = overlapping(From, Size);
  if (Found.size() == 1 && T->isIntOrPtrTy()) {
    auto &[At, Only] = Found.front();
    if (At <= From && From + Size <= At + Only.Size &&
        all_of(Only.Holds, isZero))
      return ValueSet({Constant::getNullValue(T)});
    if (At == From && Only.Size == Size &&
        (!Only.Holds.hasAddress() || canHoldAddress(T, DL)))
      return Only.Holds.as(T);
  }
  for (const auto &[At, Part] : Found)
    HasEscaped |= Part.Holds.hasAddress();
  return ValueSet::unknown();
}

void MemoryState::store(Location To, uint64_t Size, const ValueSet &New) {
  for (const auto &[At, Old] : overlapping(To, Size)) {
    Cells.erase(At);
    int64_t Before = To.Offset - At.Offset;
    int64_t After = (At + Old.Size).Offset - (To + Size).Offset;
    // Of a cell that is partly overwritten, the rest stays known only if it is
    // all zeros.
    if (!all_of(Old.Holds, isZero)) {
      HasEscaped |= (Before > 0 || After > 0) && Old.Holds.hasAddress();
      continue;
    }
    if (Before > 0)
      Cells[At] = {uint64_t(Before), Old.Holds};
    if (After > 0)
      Cells[To + Size] = {uint64_t(After), Old.Holds};
  }
  if (Size && New != ValueSet::unknown())
    Cells[To] = {Size, New};
}

void MemoryState::mayClobber(Location At, uint64_t Size) {
  for (const auto &[Start, Old] : overlapping(At, Size))
    HasEscaped |= Old.Holds.hasAddress();
  store(At, Size, ValueSet::unknown());
}

void MemoryState::forgetIf(
    function_ref<bool(Location, uint64_t, const ValueSet &)> Forget) {
  std::erase_if(Cells, [&](const auto &Entry) {
    return Forget(Entry.first, Entry.second.Size, Entry.second.Holds);
  });
}

void MemoryState::merge(const MemoryState &Other) {
  HasEscaped |= Other.HasEscaped;
  std::map<Location, Cell> Merged;
  for (auto [Mine, Theirs] :
       {std::pair<const MemoryState *, const MemoryState *>(this, &Other),
        {&Other, this}})
    for (const auto &[At, Here] : Mine->Cells) {
      auto Found = Theirs->overlapping(At, Here.Size);
      Cell Both = Here;
      if (Found.empty()) {
        unite(Both.Holds, ValueSet::unknown());
      } else if (auto &[Start, There] = Found.front();
                 (Start == At && There.Size == Here.Size) ||
                 (Start <= At && At + Here.Size <= Start + There.Size &&
                  all_of(There.Holds, isZero))) {
        unite(Both.Holds, There.Holds);
      } else {
        HasEscaped |= Here.Holds.hasAddress();
        continue;
      }
      if (Both.Holds != ValueSet::unknown())
        Merged.try_emplace(At, std::move(Both));
    }
  Cells = std::move(Merged);
}
