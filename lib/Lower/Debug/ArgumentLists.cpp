#include "Lower/Debug/ArgumentLists.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace fermata;

/// The back end puts off the records of source parameters, too.
static bool isAlwaysReady(const DbgVariableRecord &Record) {
  return isa<Argument>(Record.getVariableLocationOp(0)) &&
         !Record.getVariable()->isParameter();
}

void fermata::flattenArgumentLists(Function &F, bool MayBeInlined) {
  if (!F.getSubprogram())
    return;
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
      if (!Record.hasArgList() || Record.getNumVariableLocationOps() != 1 ||
          (!MayBeInlined && isAlwaysReady(Record)))
        continue;
      std::optional<const DIExpression *> Plain =
          DIExpression::convertToNonVariadicExpression(Record.getExpression());
      if (Plain) {
        Record.setRawLocation(
            ValueAsMetadata::get(Record.getVariableLocationOp(0)));
        Record.setExpression(const_cast<DIExpression *>(*Plain));
      } else {
        Record.setKillLocation();
      }
    }
}
