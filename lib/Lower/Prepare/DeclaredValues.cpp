#include "Lower/Prepare/DeclaredValues.h"
#include "Support/Host.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace fermata;

static void replace(DbgVariableRecord &Record) {
  using enum DbgVariableRecord::LocationType;
  llvm::Value *Operand = Record.getVariableLocationOp(0);
  bool IsAddress = isa_and_nonnull<AllocaInst>(Operand);
  BasicBlock::iterator At = Record.getMarker()->MarkedInstr->getIterator();
  if (auto *Def = dyn_cast_or_null<Instruction>(Operand); Def && !IsAddress)
    At = Def->getInsertionPointAfterDef().value_or(At);
  At->getParent()->insertDbgRecordBefore(
      new DbgVariableRecord(Record.getRawLocation(), Record.getVariable(),
                            Record.getExpression(), Record.getDebugLoc(),
                            IsAddress ? Declare : Value),
      At);
  Record.eraseFromParent();
}

void fermata::replaceDeclaredValues(Function &F) {
  SmallVector<DbgVariableRecord *> Records;
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (declaresValue(Record))
        Records.push_back(&Record);
  for (DbgVariableRecord *Record : Records)
    replace(*Record);
}
