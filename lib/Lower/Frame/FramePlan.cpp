// Makes a field for each alloca and SSA value that must survive a suspend,
// unless the value is cheaper to recompute, and has the packer assign offsets.

#include "Lower/Frame/FramePlan.h"
#include "Lower/Frame/Packer.h"
#include "Support/Barrier.h"
#include "Support/Diagnostics.h"
#include "Support/Options.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include <numeric>

using namespace llvm;
using namespace fermata;

std::string Field::name() const {
  static constexpr const char *Names[] = {
      "header",     "promise",     "state", "heap flag",
      "allocation", "spare block", "local", "value"};
  return Holds && Holds->hasName() ? Holds->getName().str() : Names[Is];
}

const Field *FramePlan::find(const Value *V) const {
  auto It = FieldOfValue.find(V);
  return It == FieldOfValue.end() ? nullptr : &Fields[It->second];
}

const Field *FramePlan::find(Field::Role Role) const {
  // The fields of the ABI come first.
  for (const Field &F : Fields)
    if (F.Is == Role || F.Holds)
      return F.Is == Role ? &F : nullptr;
  return nullptr;
}

static std::vector<unsigned> orderByOffset(ArrayRef<Field> Fields) {
  std::vector<unsigned> Order(Fields.size());
  std::iota(Order.begin(), Order.end(), 0);
  stable_sort(Order, [&](unsigned A, unsigned B) {
    return Fields[A].Offset < Fields[B].Offset;
  });
  return Order;
}

std::vector<bool>
FramePlan::findShared(function_ref<bool(const Field &)> Counts) const {
  std::vector<bool> Shared(Fields.size());
  uint64_t Reach = 0;
  unsigned Furthest = 0;
  for (unsigned I : orderByOffset(Fields)) {
    if (Counts && !Counts(Fields[I]))
      continue;
    if (Fields[I].Size && Fields[I].Offset < Reach)
      Shared[I] = Shared[Furthest] = true;
    if (Fields[I].Offset + Fields[I].Size > Reach) {
      Reach = Fields[I].Offset + Fields[I].Size;
      Furthest = I;
    }
  }
  return Shared;
}

/// Whether to rematerialize \p I instead of spilling it. One cheap instruction
/// on at most one reloaded operand costs no more than the store that it saves.
/// The operand must be live wherever \p I is, so that no live range grows.
static bool isWorthRecomputing(Instruction &I, const Range &Lifetime,
                               const Liveness &Live, const FramePlan &Plan) {
  if (!isa<CastInst, BinaryOperator, CmpInst, ExtractValueInst>(I) ||
      I.isIntDivRem() || I.getType()->isFPOrFPVectorTy() ||
      !isSafeToSpeculativelyExecute(&I))
    return false;
  unsigned Reloads = 0;
  for (Value *Operand : I.operands()) {
    if (isa<Constant, CoroBeginInst>(Operand))
      continue;
    const auto *Spilled = Live.Values.find(Operand);
    if (++Reloads > 1 || Spilled == Live.Values.end() ||
        !Plan.FieldOfValue.contains(Operand) ||
        !Spilled->second.covers(Lifetime))
      return false;
  }
  return true;
}

/// Whether barriers can keep apart the accesses that other code makes to
/// objects in the same bytes.
static bool canSeparateForeignAccesses(const Module &M) {
  return supportsBarriers(M) && !hasInvariantGroups(M);
}

static void addFields(const Coroutine &C, const Liveness &Live,
                      const FrameConstraints &Rules, FramePlan &Plan) {
  const DataLayout &DL = C.F.getDataLayout();
  bool Shares = isEnabled(Optimization::Share, C.F);
  auto Add = [&](Field::Role Role, Value *V, uint64_t Size, Align Alignment,
                 const Range &Lifetime) {
    bool Always = !Shares || Lifetime.overlaps(Rules.Pinned);
    Plan.FieldOfValue[V] = Plan.Fields.size();
    Plan.Fields.push_back(
        {Role, Size, Alignment, 0, V, Always ? Range::always() : Lifetime});
  };

  bool Separable = canSeparateForeignAccesses(*C.F.getParent());
  for (const auto &[Local, Object] : Live.Objects) {
    std::optional<TypeSize> Size = Local->getAllocationSize(DL);
    Add(Field::Object, Local, Size ? Size->getFixedValue() : UINT64_MAX,
        Local->getAlign(),
        Object.HasForeignAccesses && !Separable ? Range::always()
                                                : Object.Live);
  }
  bool Recomputes = isEnabled(Optimization::Recompute, C.F);
  for (const auto &[V, Lifetime] : Live.Values) {
    auto *I = dyn_cast<Instruction>(V);
    if (I && Recomputes && isWorthRecomputing(*I, Lifetime, Live, Plan))
      Plan.Recomputed.insert(I);
    else
      Add(Field::Spill, V, DL.getTypeStoreSize(V->getType()),
          std::min(DL.getABITypeAlign(V->getType()), Rules.FreeAlignment),
          Lifetime);
  }
}

Expected<FramePlan> fermata::planFrame(const Coroutine &C, const Liveness &Live,
                                       const FrameConstraints &Rules) {
  FramePlan Plan;
  Plan.Fields = Rules.Fields;
  for (const Field &F : Plan.Fields)
    Plan.Alignment = std::max(Plan.Alignment, F.Alignment);
  for (AllocaInst *Local : make_first_range(Live.Objects))
    Plan.Alignment = std::max(Plan.Alignment, Local->getAlign());
  if (Rules.RemembersAllocation && Plan.Alignment > Rules.FreeAlignment) {
    const DataLayout &DL = C.F.getDataLayout();
    Plan.Fields.push_back(
        {Field::Allocation, DL.getPointerSize(), DL.getPointerABIAlignment(0)});
  }
  addFields(C, Live, Rules, Plan);

  auto TooLarge = [&] {
    return refuse(*C.Begin, "its frame is larger than the limit of " +
                                Twine(MaxFrameSize) + " bytes");
  };
  std::vector<PackItem> Items;
  for (const Field &F : Plan.Fields) {
    if (std::max(F.Size, F.Alignment.value()) > MaxFrameSize)
      return TooLarge();
    Plan.Alignment = std::max(Plan.Alignment, F.Alignment);
    // Test interference only at definitions, as a register allocator does.
    Items.push_back(
        {F.Size, F.Alignment.value(), F.Live.positionsIn(Live.Definitions)});
    if (is_contained({Field::Header, Field::Promise, Field::Spare}, F.Is))
      Items.back().FixedOffset = F.Offset;
  }
  Packing Packed = pack(Items);
  if (Packed.Size > MaxFrameSize)
    return TooLarge();
  for (auto [F, Offset] : zip(Plan.Fields, Packed.Offsets))
    F.Offset = Offset;
  Plan.Size = Packed.Size;
  return Plan;
}

void FramePlan::print(raw_ostream &OS) const {
  for (unsigned I : orderByOffset(Fields)) {
    const Field &F = Fields[I];
    OS << formatv("{0,4} {1,4}  ", F.Offset, F.Size);
    if (F.Holds)
      F.Holds->printAsOperand(OS, /*PrintType=*/false);
    else
      OS << F.name();
    OS << '\n';
  }
  for (const Instruction *I : Recomputed) {
    I->printAsOperand(OS << "recomputed: ", /*PrintType=*/false);
    OS << '\n';
  }
  OS << Size << " bytes, aligned to " << Alignment.value() << '\n';
}
