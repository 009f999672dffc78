#include "Model/Summary.h"
#include "Support/Marks.h"

using namespace llvm;
using namespace fermata;

const Summary *Summaries::find(const Function *Ramp) const {
  auto It = ByRamp.find(Ramp);
  return It == ByRamp.end() ? nullptr : It->second.get();
}

const Summary *Summaries::find(const CallBase &Call) const {
  const Function *Callee = Call.getCalledFunction();
  return Callee && !Callee->isInterposable() && !Callee->isVarArg()
             ? find(Callee)
             : nullptr;
}

void Summaries::publish(const Function &Ramp, Summary Complete) {
  assert(!find(&Ramp) && "a summary never changes");
  ByRamp[&Ramp] = std::make_unique<Summary>(std::move(Complete));
}

void fermata::setPlacedCoroutine(AllocaInst &Local, Function &Ramp) {
  Local.setMetadata(
      nameOf(Mark::Frame),
      MDNode::get(Ramp.getContext(), ConstantAsMetadata::get(&Ramp)));
}

Function *fermata::placedCoroutine(const Value *Local) {
  const auto *Frame = dyn_cast<AllocaInst>(Local);
  MDNode *Node = Frame ? Frame->getMetadata(nameOf(Mark::Frame)) : nullptr;
  return Node ? mdconst::dyn_extract_or_null<Function>(Node->getOperand(0))
              : nullptr;
}

static void printSlots(raw_ostream &OS, StringRef Title,
                       ArrayRef<HandleSlot> Slots) {
  for (const HandleSlot &Slot : Slots) {
    bool IsResult = Slot.Operand == HandleSlot::Result;
    OS << Title
       << (IsResult ? "the result" : "argument " + itostr(Slot.Operand));
    if (Slot.Position != HandleSlot::Itself)
      OS << (IsResult ? ", member " : ", at offset ") << Slot.Position;
    if (Slot.IntoFrame)
      OS << ", pointing " << Slot.IntoFrame << " bytes into the frame";
    OS << '\n';
  }
}

void Summary::print(raw_ostream &OS) const {
  static constexpr const char *Verbs[] = {"only read", "written", "escapes"};
  OS << "placeable: " << toStringRef(Entries.Start != nullptr) << '\n';
  printSlots(OS, "handle: in ", Results);
  printSlots(OS, "adopts: the handle in ", Adopts);
  for (auto [N, How] : enumerate(Arguments))
    OS << "argument " << N << ": " << Verbs[unsigned(How)] << '\n';
  OS << "ends in its ramp: " << toStringRef(EndsInRamp)
     << "\nresume may throw: " << toStringRef(ResumeMayThrow)
     << "\ndestroy may throw: " << toStringRef(DestroyMayThrow) << '\n';
  if (ResumesToEnd)
    OS << "destroys itself after " << ResumesToEnd << " resumptions\n";
}
