#include "Optimize/Cache/Runtime.h"
#include "Model/CacheUse.h"
#include "Optimize/Cache/ThreadSlot.h"
#include "Support/Host.h"
#include "Support/IR.h"
#include "Support/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace fermata;

static constexpr StringLiteral RuntimeIR =
#include "Optimize/Cache/Runtime.inc"
    ;

/// Of constructors. Lower ones are the C library's.
static constexpr int FirstPriority = 101;

/// See @try_allocate.
static constexpr uint64_t BackoffFactor = 128;

/// Replaces each `{{name}}` in \p Text by its entry in \p Values.
static std::string substituteValues(StringRef Text,
                                    const StringMap<std::string> &Values) {
  std::string Result;
  while (!Text.empty()) {
    auto [Literal, Rest] = Text.split("{{");
    auto [Name, Tail] = Rest.split("}}");
    Result += Literal;
    Result += Values.lookup(Name);
    Text = Tail;
  }
  return Result;
}

static std::string getRuntimeIR(const Module &M, StringRef Prefix) {
  Triple T = tripleOf(M);
  unsigned WordSize = M.getDataLayout().getPointerSize();
  // A list for the smallest frame exists even if the limit admits no frame.
  uint64_t MaxSize = alignTo(
      std::max<uint64_t>(maxCachedSize(), uint64_t{2} * WordSize), WordSize);
  return substituteValues(
      ("target datalayout = \"" + M.getDataLayoutStr() + "\"\n" +
       "%word = type i" + Twine(8 * WordSize) + RuntimeIR + getThreadSlotIR(M))
          .str(),
      {{"backoff_factor", utostr(BackoffFactor)},
       // Android has no thread cancellation.
       {"cancel_linkage", T.isAndroid() ? "extern_weak" : ""},
       {"capacity", utostr(getCacheBytes())},
       {"initial_credit", utostr(std::min<uint64_t>(
                              getCacheBytes() * BackoffFactor, INT32_MAX / 2))},
       {"list_count", utostr(MaxSize / WordSize - 1)},
       {"max_size", utostr(MaxSize)},
       {"new", WordSize == 8 ? "_Znwm" : "_Znwj"},
       {"program_header_size", WordSize == 8 ? "56" : "32"},
       {"slot", (Prefix + "slot").str()},
       {"symbol_constraint", T.isX86() ? "^Ws" : "S"},
       {"word_size", utostr(WordSize)}});
}

static std::unique_ptr<Module> parseRuntime(const Module &M, StringRef Prefix) {
  // The parser rejects a context that discards names.
  LLVMContext &Context = M.getContext();
  bool DiscardsNames = Context.shouldDiscardValueNames();
  Context.setDiscardValueNames(false);
  SMDiagnostic Diagnostic;
  std::unique_ptr<Module> Runtime =
      parseAssemblyString(getRuntimeIR(M, Prefix), Diagnostic, Context);
  Context.setDiscardValueNames(DiscardsNames);
  if (!Runtime)
    report_fatal_error("cannot parse the runtime of the frame cache: " +
                       Diagnostic.getMessage() + " in '" +
                       Diagnostic.getLineContents() + "'");
  Runtime->setTargetTriple(M.getTargetTriple());
  return Runtime;
}

/// Returns the attributes that the flags of \p M demand of a new function, such
/// as those for branch protection.
static AttrBuilder getDefaultAttributes(Module &M) {
  LLVMContext &Context = M.getContext();
  Function *F = Function::createWithDefaultAttr(
      FunctionType::get(Type::getVoidTy(Context), /*isVarArg=*/false),
      GlobalValue::ExternalLinkage, /*AddrSpace=*/0, "", &M);
  AttrBuilder Attributes(Context, F->getAttributes().getFnAttrs());
  F->eraseFromParent();
  return Attributes;
}

/// Follows the target's convention for the `unsigned` parameters of \p F.
static void extendParameters(Function &F, const Triple &T) {
  Attribute::AttrKind Extension =
      TargetLibraryInfo::getExtAttrForI32Param(T, /*Signed=*/false);
  for (Argument &A : F.args())
    if (A.getType()->isIntegerTy(32) && Extension != Attribute::None)
      A.addAttr(Extension);
}

static std::string choosePrefix(const Module &M) {
  // Objects outlive releases, so a change of meaning needs a new number.
  std::string Prefix = "__fermata_cache2_" + utostr(getCacheBytes()) + "_";
  // In a link step, the optimizer may have changed an earlier copy.
  while (M.getNamedValue(Prefix + "load"))
    Prefix += "x_";
  return Prefix;
}

CacheRuntime::CacheRuntime(Module &M)
    : M(M), Prefix(choosePrefix(M)), Runtime(parseRuntime(M, Prefix)) {
  AttrBuilder Attributes = getDefaultAttributes(M);
  Attributes.addUWTableAttr(UWTableKind::Default);
  for (Function &F : *Runtime) {
    if (F.isDeclaration()) {
      if (!F.isIntrinsic())
        extendParameters(F, tripleOf(M));
    } else if (!F.hasFnAttribute(Attribute::AlwaysInline)) {
      F.addFnAttrs(Attributes);
      F.addFnAttr(Attribute::NoInline);
    }
  }
  for (GlobalObject &Symbol : Runtime->global_objects()) {
    if (Symbol.isDeclaration())
      continue;
    Symbol.setName(Prefix + Symbol.getName());
    Symbol.setLinkage(GlobalValue::LinkOnceODRLinkage);
    Symbol.setVisibility(GlobalValue::HiddenVisibility);
    Symbol.setComdat(Runtime->getOrInsertComdat(Symbol.getName()));
  }
}

Function *CacheRuntime::declareFunction(StringRef Name) {
  Function *F = Runtime->getFunction(Prefix + Name.str());
  return cast<Function>(
      M.getOrInsertFunction(F->getName(), F->getFunctionType()).getCallee());
}

/// Inlines each call of \p F, and erases \p F.
static void inlineEverywhere(Function &F) {
  while (!F.use_empty()) {
    InlineFunctionInfo Info;
    [[maybe_unused]] InlineResult Result =
        InlineFunction(*cast<CallBase>(F.user_back()), Info);
    assert(Result.isSuccess() && "cannot inline a function of the runtime");
  }
  F.eraseFromParent();
}

void CacheRuntime::linkDefinitions() && {
  declareFunction("load");
  bool BypassesAllocators = M.getFunction(Prefix + "try_allocate");
  if (BypassesAllocators)
    declareFunction("record_bypass");
  if (Linker::linkModules(M, std::move(Runtime)))
    return;
  auto GetFunction = [&](StringRef Name) {
    return M.getFunction(Prefix + Name.str());
  };
  Function *Load = GetFunction("load");
  appendToGlobalCtors(M, Load, FirstPriority, Load);
  if (BypassesAllocators) {
    Function *Record = GetFunction("record_bypass");
    appendToGlobalCtors(M, Record, FirstPriority, Record);
  }

  for (Function &F : make_early_inc_range(M))
    if (F.getName().starts_with(Prefix) &&
        F.hasFnAttribute(Attribute::AlwaysInline))
      inlineEverywhere(F);
}
