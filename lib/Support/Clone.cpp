#include "Support/Clone.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace fermata;

/// Attributes that say how to compile code, and so hold for any part of it.
static constexpr Attribute::AttrKind CopiedAttributes[] = {
    // Optimization.
    Attribute::Cold,
    Attribute::Hot,
    Attribute::InlineHint,
    Attribute::MinSize,
    Attribute::NoInline,
    Attribute::OptForFuzzing,
    Attribute::OptimizeForDebugging,
    Attribute::OptimizeForSize,
    Attribute::OptimizeNone,
    // The meaning of the code.
    Attribute::Convergent,
    Attribute::MustProgress,
    Attribute::NullPointerIsValid,
    Attribute::StrictFP,
    Attribute::VScaleRange,
    // Code generation and hardening.
    Attribute::FnRetThunkExtern,
    Attribute::NoImplicitFloat,
    Attribute::NoRedZone,
    Attribute::SafeStack,
    Attribute::ShadowCallStack,
    Attribute::SpeculativeLoadHardening,
    Attribute::StackAlignment,
    Attribute::StackProtect,
    Attribute::StackProtectReq,
    Attribute::StackProtectStrong,
    Attribute::UWTable,
    // Instrumentation.
    Attribute::DisableSanitizerInstrumentation,
    Attribute::NoProfile,
    Attribute::NoSanitizeBounds,
    Attribute::NoSanitizeCoverage,
    Attribute::SanitizeAddress,
    Attribute::SanitizeHWAddress,
    Attribute::SanitizeMemTag,
    Attribute::SanitizeMemory,
    Attribute::SanitizeNumericalStability,
    Attribute::SanitizeRealtime,
    Attribute::SanitizeRealtimeBlocking,
    Attribute::SanitizeThread,
    Attribute::SanitizeType,
    Attribute::SkipProfile,
};

/// String attributes are options for the target. To drop an unknown one could
/// turn off hardening, so all are copied but these, which describe the symbol.
static constexpr StringLiteral SymbolAttributes[] = {
    "alloc-family",     "cmse_nonsecure_entry",
    "dontcall-error",   "dontcall-warn",
    "interrupt",        "signal",
    "wasm-export-name",
};

static bool isCopied(Attribute A) {
  if (!A.isStringAttribute())
    return is_contained(CopiedAttributes, A.getKindAsEnum()) ||
           isNewerInstrumentation(A.getKindAsEnum());
  return !is_contained(SymbolAttributes, A.getKindAsString()) &&
         !isDueBy(A.getKindAsString(), Deadline::Split);
}

Function *fermata::declareCopy(Function &Original, FunctionType *Type,
                               const Twine &Suffix) {
  Function *Copy =
      Function::Create(Type, GlobalValue::InternalLinkage,
                       Original.getAddressSpace(), Original.getName() + Suffix);
  Original.getParent()->getFunctionList().insertAfter(Original.getIterator(),
                                                      Copy);
  AttrBuilder Attributes(Original.getContext());
  for (Attribute A :
       make_filter_range(Original.getAttributes().getFnAttrs(), isCopied))
    Attributes.addAttribute(A);
  Copy->addFnAttrs(Attributes);
  Copy->setCallingConv(Original.getCallingConv());
  Copy->setAlignment(Original.getAlign());
  Copy->setSection(Original.getSection());
  Copy->setPartition(Original.getPartition());
  if (Original.hasGC())
    Copy->setGC(Original.getGC());
  if (Original.hasPersonalityFn())
    Copy->setPersonalityFn(Original.getPersonalityFn());
  Copy->setMetadata(LLVMContext::MD_kcfi_type,
                    Original.getMetadata(LLVMContext::MD_kcfi_type));
  Copy->setSubprogram(createSubprogramForCopy(Original, *Copy));
  return Copy;
}

Function *fermata::declareCopyWithPointer(Function &Original,
                                          const Twine &Suffix) {
  LLVMContext &Context = Original.getContext();
  SmallVector<Type *> Parameters(Original.getFunctionType()->params());
  Parameters.push_back(PointerType::getUnqual(Context));
  Function *Copy = declareCopy(
      Original, FunctionType::get(Original.getReturnType(), Parameters, false),
      Suffix);
  Copy->setAttributes(
      Original.getAttributes()
          .removeFnAttributes(Context)
          .removeRetAttribute(Context, Attribute::NoAlias)
          .addFnAttributes(
              Context,
              AttrBuilder(Context, Copy->getAttributes().getFnAttrs())));
  if (Original.doesNotThrow())
    Copy->setDoesNotThrow();
  return Copy;
}

void fermata::copyBody(Function &From, Function &To, ValueToValueMapTy &Map) {
  assert(none_of(From, std::mem_fn(&BasicBlock::hasAddressTaken)) &&
         "the copy would jump into the original");
  for (auto [Parameter, Copy] : zip_first(From.args(), To.args()))
    Map[&Parameter] = &Copy;
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock &BB : From)
    Map[&BB] = Blocks.emplace_back(CloneBasicBlock(&BB, Map, "", &To));
  remapInstructionsInBlocks(Blocks, Map);
  DebugInfoMapper Debug(From, To);
  for (Instruction &I : instructions(To))
    Debug.remap(I);
}
