#include "Support/DebugInfo.h"
#include "Support/Host.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PseudoProbe.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace fermata;

std::string fermata::fullPath(const DIScope &Scope) {
  SmallString<128> Path;
  if (!sys::path::is_absolute(Scope.getFilename()))
    Path = Scope.getDirectory();
  sys::path::append(Path, Scope.getFilename());
  return std::string(Path);
}

static void setSymbol(DISubprogram &Program, const Function &F) {
  MDString *Symbol = MDString::get(F.getContext(), F.getName());
  Program.replaceRawLinkageName(Symbol);
  if (DISubprogram *Declaration = Program.getDeclaration()) {
    TempDISubprogram Renamed = Declaration->clone();
    Renamed->replaceRawLinkageName(Symbol);
    Program.replaceDeclaration(MDNode::replaceWithUniqued(std::move(Renamed)));
  }
}

DISubprogram *fermata::createSubprogramForCopy(const Function &Original,
                                               const Function &Copy) {
  if (!Original.getSubprogram())
    return nullptr;
  TempDISubprogram Program = Original.getSubprogram()->clone();
  // Pseudo probes find their function by this name, and only the original has a
  // descriptor for them.
  if (!Copy.getParent()->getNamedMetadata(PseudoProbeDescMetadataName))
    setSymbol(*Program, Copy);
  Program->replaceRetainedNodes(MDTuple::get(Copy.getContext(), {}));
  return MDNode::replaceWithDistinct(std::move(Program));
}

void fermata::retainNodes(DISubprogram &Program, ArrayRef<Metadata *> Nodes) {
  SmallSetVector<Metadata *, 16> All;
  insertAll(All, Program.getRetainedNodes());
  insertAll(All, Nodes);
  Program.replaceRetainedNodes(
      MDTuple::get(Program.getContext(), All.getArrayRef()));
}

DILocalVariable *fermata::redeclare(const DILocalVariable &V,
                                    DILocalScope *Scope, unsigned Parameter) {
  return DILocalVariable::get(V.getContext(), Scope, V.getName(), V.getFile(),
                              V.getLine(), V.getType(), Parameter, V.getFlags(),
                              V.getAlignInBits(), V.getAnnotations());
}

void fermata::turnIntoLocals(
    Function &F, const SmallPtrSetImpl<DILocalVariable *> &Parameters) {
  auto Turn = [&](DILocalVariable *V) {
    return Parameters.contains(V) ? redeclare(*V, V->getScope(), 0) : V;
  };
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      Record.setVariable(Turn(Record.getVariable()));
  SmallVector<Metadata *> Retained;
  for (DINode *Node : F.getSubprogram()->getRetainedNodes()) {
    auto *V = dyn_cast<DILocalVariable>(Node);
    Retained.push_back(V ? Turn(V) : Node);
  }
  F.getSubprogram()->replaceRetainedNodes(
      MDTuple::get(F.getContext(), Retained));
}

DebugInfoMapper::DebugInfoMapper(const Function &From, const Function &To)
    : Original(From.getSubprogram()) {
  if (!Original)
    return;
  Map.MD()[Original].reset(To.getSubprogram());
  Searched.insert(Original);
  // Were a variable unknown, a debugger would show a global of the same name.
  SmallVector<Metadata *> Variables;
  for (DINode *Node : Original->getRetainedNodes())
    if (isa<DILocalVariable>(Node))
      Variables.push_back(map(Node));
  retainNodes(*To.getSubprogram(), Variables);
}

void DebugInfoMapper::shareWithin(const MDNode *Root) {
  SmallVector<Metadata *> Pending{const_cast<MDNode *>(Root)};
  while (!Pending.empty()) {
    auto *Node = dyn_cast_or_null<MDNode>(Pending.pop_back_val());
    if (!Node || !Searched.insert(Node).second)
      continue;
    auto *Local = dyn_cast<DILocalScope>(Node);
    if (Local ? Local->getSubprogram() != Original : isa<DIScope>(Node))
      Map.MD()[Node].reset(Node);
    else
      append_range(Pending, Node->operands());
  }
}

void DebugInfoMapper::remap(Instruction &Copy) {
  if (!Original)
    return;
  if (DILocation *At = Copy.getDebugLoc())
    Copy.setDebugLoc(map(At));
  if (MDNode *Assignment = Copy.getMetadata(LLVMContext::MD_DIAssignID))
    Copy.setMetadata(LLVMContext::MD_DIAssignID, map(Assignment));
  if (MDNode *Loop = Copy.getMetadata(LLVMContext::MD_loop)) {
    MDNode *&Moved = Loops[Loop];
    if (Moved)
      Copy.setMetadata(LLVMContext::MD_loop, Moved);
    else
      updateLoopMetadataDebugLocations(
          Copy, [&](Metadata *Operand) -> Metadata * {
            auto *At = dyn_cast_or_null<DILocation>(Operand);
            return At ? map(At) : Operand;
          });
    Moved = Copy.getMetadata(LLVMContext::MD_loop);
  }
  for (DbgRecord &Record : Copy.getDbgRecordRange()) {
    shareWithin(Record.getDebugLoc());
    if (auto *Label = dyn_cast<DbgLabelRecord>(&Record))
      shareWithin(Label->getLabel());
    else
      shareWithin(cast<DbgVariableRecord>(Record).getVariable());
  }
  mapper().remapDbgRecordRange(Copy.getModule(), Copy.getDbgRecordRange());
}

void fermata::describeFrameObject(AllocaInst &Local, Instruction &Frame,
                                  uint64_t Offset) {
  at::deleteAssignmentMarkers(&Local);
  SmallVector<DbgVariableRecord *> Records = findDebugRecords(&Local);
  SmallVector<uint64_t> Add;
  DIExpression::appendOffset(Add, Offset);
  for (DbgVariableRecord *Record : Records) {
    if (Record->isDbgAssign()) {
      relocateRecord(*Record,
                     [&](Value *V) { return V == &Local ? nullptr : V; });
      continue;
    }
    bool IsAddress =
        Record->isDbgValue() && !Record->getExpression()->isComplex();
    for (unsigned N = 0; N != Record->getNumVariableLocationOps(); ++N)
      if (Record->getVariableLocationOp(N) == &Local)
        Record->setExpression(DIExpression::appendOpsToArg(
            Record->getExpression(), Add, N, IsAddress));
    Record->replaceVariableLocationOp(&Local, &Frame);
  }
}

void fermata::relocateRecord(DbgVariableRecord &Record,
                             function_ref<Value *(Value *)> Find) {
  auto Replacement = [&](Value *V) {
    Value *New = Find(V);
    return New ? New : PoisonValue::get(V->getType());
  };
  for (unsigned N = 0; N != Record.getNumVariableLocationOps(); ++N)
    if (Value *V = Record.getVariableLocationOp(N))
      Record.replaceVariableLocationOp(N, Replacement(V));
  if (Record.isDbgAssign() && Record.getAddress())
    Record.setAddress(Replacement(Record.getAddress()));
}
