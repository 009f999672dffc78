#include "Lower/Debug/EntryValues.h"
#include "Lower/Debug/Bindings.h"
#include "Support/Calls.h"
#include "Support/Host.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace fermata;

/// The address of the memory that \p Record reads, from the entry value of
/// \p Context. Null if it reads other memory, or computes its value.
static DIExpression *addressFrom(Argument &Context,
                                 const DbgVariableRecord &Record) {
  auto Plain =
      DIExpression::convertToNonVariadicExpression(Record.getExpression());
  if (Record.isDbgAssign() || Record.isKillLocation() || !Plain ||
      (*Plain)->isEntryValue())
    return nullptr;
  Location Frame = locationOf(Record.getVariableLocationOp(0),
                              Context.getParent()->getDataLayout());
  SmallVector<uint64_t> Ops{dwarf::DW_OP_LLVM_entry_value, 1};
  // After a call the parameter is the callee's context, whose first word points
  // to ours.
  if (auto *Parent = dyn_cast<LoadInst>(Frame.Base)) {
    Frame.Base = Parent->getPointerOperand();
    Ops.push_back(dwarf::DW_OP_deref);
  }
  SmallVector<DIExpression::ExprOperand> Steps((*Plain)->expr_ops());
  auto Drop = [&](uint64_t Last) {
    bool Matches = !Steps.empty() && Steps.back().getOp() == Last;
    Steps.pop_back_n(Matches);
    return Matches;
  };
  Drop(dwarf::DW_OP_LLVM_fragment);
  Drop(dwarf::DW_OP_stack_value);
  if (Frame.Base != &Context ||
      !(Record.isDbgDeclare() || Drop(dwarf::DW_OP_deref)))
    return nullptr;
  DIExpression::appendOffset(Ops, Frame.Offset);
  for (DIExpression::ExprOperand Step : Steps)
    Step.appendToVector(Ops);
  if (auto Part = (*Plain)->getFragmentInfo())
    Ops.append(
        {dwarf::DW_OP_LLVM_fragment, Part->OffsetInBits, Part->SizeInBits});
  return DIExpression::get(Context.getContext(), Ops);
}

/// Replaces the records of one variable by declarations, if each part of it has
/// one place. The back end garbles an entry value in a #dbg_value, when it
/// renames registers.
static bool declare(ArrayRef<DbgVariableRecord *> Records, Argument &Context) {
  SmallSetVector<DIExpression *, 2> Places;
  for (DbgVariableRecord *Record : Records) {
    DIExpression *Place = addressFrom(Context, *Record);
    if (!Place || any_of(Places, [&](DIExpression *Other) {
          return Other != Place && Other->fragmentsOverlap(Place);
        }))
      return false;
    Places.insert(Place);
  }
  for (DIExpression *Place : Places)
    DbgVariableRecord::createDVRDeclare(
        &Context, Records.front()->getVariable(), Place,
        Records.front()->getDebugLoc(), *Records.front());
  for (DbgVariableRecord *Record : Records)
    Record->eraseFromParent();
  return true;
}

/// Unoptimized code soon reuses the register of a parameter, such as the type
/// that a generic function's variables need. So this gives it a stack slot.
static bool declareOnStack(DbgVariableRecord &Record) {
  auto *Parameter = dyn_cast_or_null<Argument>(Record.getVariableLocationOp(0));
  if (!Parameter || Parameter->hasSwiftErrorAttr() || !Record.isDbgValue() ||
      Record.hasArgList() || Record.getExpression()->isComplex())
    return false;
  IRBuilder<> B(&Parameter->getParent()->getEntryBlock().front());
  B.SetCurrentDebugLocation({});
  AllocaInst *Slot = B.CreateAlloca(Parameter->getType());
  B.CreateStore(Parameter, Slot);
  DbgVariableRecord::createDVRDeclare(Slot, Record.getVariable(),
                                      Record.getExpression(),
                                      Record.getDebugLoc(), Record);
  Record.eraseFromParent();
  return true;
}

/// Whether \p Record takes effect before any call or branch.
static bool isAtStart(const DbgVariableRecord &Record) {
  const Instruction *At = Record.getInstruction();
  return At->getParent()->isEntryBlock() &&
         none_of(make_range(At->getParent()->begin(), At->getIterator()),
                 isRealCall);
}

bool fermata::useEntryValues(Function &F) {
  if (F.isDeclaration() || !F.getSubprogram() ||
      !isSwift(*F.getSubprogram()->getUnit()))
    return false;
  auto *Context = find_if(F.args(), [](Argument &A) {
    return A.hasAttribute(Attribute::SwiftAsync);
  });
  // Other targets pass the context in no register of its own.
  Triple T = tripleOf(*F.getParent());
  if (Context == F.arg_end() ||
      !(T.getArch() == Triple::x86_64 || T.isAArch64()))
    return false;
  bool Changed = false;
  // In optimized code, a place may hold something else before its record.
  bool IsOptimized = F.getSubprogram()->getUnit()->isOptimized();
  for (const auto &[Variable, Records] : findOwnRecords(F))
    if (!IsOptimized && Records.size() == 1 && declareOnStack(*Records.front()))
      Changed = true;
    else if (!IsOptimized || all_of(make_pointee_range(Records), isAtStart))
      Changed |= declare(Records, *Context);
  return Changed;
}
