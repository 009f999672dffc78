#include "Optimize/Elide/Export.h"
#include "Optimize/Ownership/Callees.h"
#include "Support/Marks.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace fermata;

namespace fermata {
// LLVM's JSON library finds these by the namespace of their arguments.
static json::Value toJSON(const HandleSlot &P) {
  return json::Object{
      {"operand", P.Operand}, {"position", P.Position}, {"into", P.IntoFrame}};
}

static bool fromJSON(const json::Value &V, HandleSlot &P, json::Path Path) {
  json::ObjectMapper O(V, Path);
  return O && O.map("operand", P.Operand) && O.map("position", P.Position) &&
         O.map("into", P.IntoFrame);
}
} // namespace fermata

CallInst *fermata::findStartCall(Function &Ramp) {
  // At most a call and a return, besides what keepRamp() adds.
  if (Ramp.size() != 1 || Ramp.front().size() > 3)
    return nullptr;
  auto *Call =
      dyn_cast_or_null<CallInst>(Ramp.front().getTerminator()->getPrevNode());
  Function *Start = Call ? Call->getCalledFunction() : nullptr;
  // ThinLTO may have added a suffix.
  if (!Start ||
      !Start->getName().starts_with((Ramp.getName() + ".start").str()) ||
      Start->arg_size() != Ramp.arg_size() + 1 ||
      Start->getReturnType() != Ramp.getReturnType())
    return nullptr;
  bool Forwards =
      isa<ConstantPointerNull>(Call->getArgOperand(Ramp.arg_size())) &&
      all_of(Ramp.args(), [&](Argument &A) {
        Value *Passed = Call->getArgOperand(A.getArgNo());
        return Passed == &A || isa<PoisonValue>(Passed);
      });
  return Forwards ? Call : nullptr;
}

/// The same, unless an internal Start has been specialized for that null.
static CallInst *findExportedStartCall(Function &Ramp) {
  CallInst *Call = hasMark(Ramp, Mark::Summary) ? findStartCall(Ramp) : nullptr;
  if (!Call)
    return nullptr;
  Function *Start = Call->getCalledFunction();
  bool TakesFrame =
      Start->isDeclaration() || !Start->getArg(Ramp.arg_size())->use_empty();
  return TakesFrame ? Call : nullptr;
}

static std::string encode(const Summary &S) {
  json::Array Arguments;
  for (Access How : S.Arguments)
    Arguments.push_back(int(How));
  json::Value All = json::Object{{"size", S.Entries.Size},
                                 {"alignment", S.Entries.Alignment.value()},
                                 {"results", json::Array(S.Results)},
                                 {"adopts", json::Array(S.Adopts)},
                                 {"arguments", std::move(Arguments)},
                                 {"stays_in_result", S.StaysInResult},
                                 {"never_fails", S.NeverFails},
                                 {"resumes_to_end", S.ResumesToEnd},
                                 {"resume_may_throw", S.ResumeMayThrow},
                                 {"destroy_may_throw", S.DestroyMayThrow}};
  if (S.Flow)
    All.getAsObject()->try_emplace("flow", serializeFlow(*S.Flow));
  return formatv("{0}", All);
}

/// A summary that is not understood costs only the elision.
static std::optional<Summary> decode(const Function &Ramp) {
  Expected<json::Value> All = json::parse(markText(Ramp, Mark::Summary));
  if (!All) {
    consumeError(All.takeError());
    return std::nullopt;
  }
  Summary S;
  uint64_t Alignment = 0;
  std::vector<HandleSlot> Results, Adopts;
  std::vector<int> Arguments;
  std::vector<int64_t> Flow;
  json::Path::Root Root;
  json::ObjectMapper O(*All, Root);
  auto IsOperand = [&](const HandleSlot &P) {
    return unsigned(P.Operand) < Ramp.arg_size();
  };
  if (!O || !O.map("size", S.Entries.Size) || !O.map("alignment", Alignment) ||
      !O.map("results", Results) || !O.map("adopts", Adopts) ||
      !O.map("arguments", Arguments) || !O.map("never_fails", S.NeverFails) ||
      !O.map("stays_in_result", S.StaysInResult) ||
      !O.map("resumes_to_end", S.ResumesToEnd) ||
      !O.map("resume_may_throw", S.ResumeMayThrow) ||
      !O.map("destroy_may_throw", S.DestroyMayThrow) ||
      !O.mapOptional("flow", Flow) || !isPowerOf2_64(Alignment) ||
      Arguments.size() != Ramp.arg_size() || !all_of(Adopts, IsOperand) ||
      !all_of(Results, [&](const HandleSlot &P) {
        return P.Operand == HandleSlot::Result || IsOperand(P);
      }))
    return std::nullopt;
  S.Entries.Alignment = Align(Alignment);
  S.Flow = deserializeFlow(Flow, Ramp.arg_size());
  append_range(S.Results, Results);
  append_range(S.Adopts, Adopts);
  for (int How : Arguments)
    S.Arguments.push_back(Access(How));
  return S;
}

bool fermata::canExport(const Function &Ramp) {
  return Ramp.hasExternalLinkage() && !Ramp.hasComdat();
}

void fermata::exportSummary(Function &Ramp, const Summary &S) {
  pinWitnesses(S.RestsOn);
  if (S.Flow) {
    pinWitnesses(S.Flow->Ramps);
    for (const PointerFlow::Call &Call : S.Flow->Calls)
      pinWitnesses({Call.Callee});
  }
  S.Entries.Start->setLinkage(GlobalValue::ExternalLinkage);
  S.Entries.Start->setVisibility(GlobalValue::HiddenVisibility);
  cast<CallInst>(Ramp.front().front()).setIsNoInline();
  setMark(Ramp, Mark::Summary, encode(S));
}

void fermata::finishExports(Module &M) {
  for (Function &Ramp : M)
    if (CallInst *Call = findExportedStartCall(Ramp))
      Call->removeFnAttr(Attribute::NoInline);
}

bool fermata::importSummaries(Module &M, Summaries &Coroutines) {
  bool Found = false;
  for (Function &Ramp : M) {
    CallInst *Call = findExportedStartCall(Ramp);
    std::optional<Summary> S = Call ? decode(Ramp) : std::nullopt;
    clearMark(Ramp, Mark::Summary);
    if (!S)
      continue;
    S->Entries.Start = Call->getCalledFunction();
    Coroutines.publish(Ramp, std::move(*S));
    Found = true;
  }
  return Found;
}
