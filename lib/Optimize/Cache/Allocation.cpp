#include "Optimize/Cache/Allocation.h"
#include "Model/AllocatorAlignment.h"
#include "Model/CacheUse.h"
#include "Support/Calls.h"
#include "Support/Diagnostics.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace fermata;

namespace {
/// The calls that make and free the frame of one coroutine.
struct Allocator {
  CallBase *New;
  /// Merges the result of New with the null of an elided frame.
  PHINode *Block;
  SmallVector<CallBase *> Deletes;
  /// The ramp tests the block, to report a failure in its own way.
  bool MayReturnNull;
  /// The alignment of a block from the global operator new.
  Align BlockAlignment;
};
} // namespace

using Demangler = ItaniumPartialDemangler;

/// Returns the part of the callee's demangled name that \p GetPart selects, or
/// an empty string.
static std::string demangleCallee(const CallBase &Call,
                                  char *(Demangler::*GetPart)(char *, size_t *)
                                      const) {
  const Function *Callee = Call.getCalledFunction();
  std::string Symbol = Callee ? Callee->getName().str() : "";
  Demangler Name;
  if (Name.partialDemangle(Symbol.c_str()) || !Name.isFunction())
    return "";
  std::unique_ptr<char, decltype(&std::free)> Part(
      (Name.*GetPart)(nullptr, nullptr), std::free);
  return Part ? Part.get() : "";
}

static bool hasCalleeName(const CallBase &Call, StringRef BaseName) {
  return demangleCallee(Call, &Demangler::getFunctionBaseName) == BaseName;
}

/// Returns the name of the promise type P of \p F, or an empty string. Each
/// co_await calls std::coroutine_handle<P>::from_address, whose symbol names P
/// even where all members of P are inherited.
static std::string getPromiseTypeName(Function &F) {
  for (auto *Await : collect<CoroAwaitSuspendInst>(F))
    for (CallBase *Call : collect<CallBase>(*Await->getWrapperFunction()))
      if (hasCalleeName(*Call, "from_address")) {
        std::string Handle =
            demangleCallee(*Call, &Demangler::getFunctionDeclContextName);
        return StringRef(Handle).split('<').second.rsplit('>').first.str();
      }
  return "";
}

static bool callsLibrary(const CallBase &Call, const TargetLibraryInfo &TLI) {
  LibFunc Which;
  return TLI.getLibFunc(*Call.getCalledFunction(), Which);
}

/// Matches what a C++ front end writes:
///
///   %block = coro.alloc ? operator new(coro.size, ...) : null
///   if (%block = coro.free) operator delete(%block, ...)
static std::optional<Allocator> findAllocator(CoroBeginInst &Begin) {
  auto *Block = dyn_cast<PHINode>(Begin.getMem());
  if (!Block || !Block->hasOneUse() || Block->getNumIncomingValues() != 2)
    return std::nullopt;
  unsigned Elided = !isa<ConstantPointerNull>(Block->getIncomingValue(0));
  auto *New = dyn_cast<CallBase>(Block->getIncomingValue(1 - Elided));
  auto IsExpected = [&](User *U) {
    return U == Block || isa<ICmpInst>(U) ||
           (isa<AssumeInst>(U) &&
            any_of(U->operand_values(), IsaPred<CoroAlignInst>));
  };
  if (!isa<ConstantPointerNull>(Block->getIncomingValue(Elided)) || !New ||
      !hasCalleeName(*New, "operator new") ||
      New->getType()->getPointerAddressSpace() != 0 ||
      !isa<CoroSizeInst>(New->getArgOperand(0)) ||
      !all_of(New->users(), IsExpected))
    return std::nullopt;

  Allocator Calls{New,
                  Block,
                  {},
                  any_of(New->users(), IsaPred<ICmpInst>),
                  getAllocatorAlignment(*Begin.getId())};
  for (CoroFreeInst *Free : collect<CoroFreeInst>(*Begin.getFunction()))
    for (User *U : Free->users()) {
      if (isa<ICmpInst>(U))
        continue;
      auto *Delete = dyn_cast<CallBase>(U);
      if (!Delete || !hasCalleeName(*Delete, "operator delete") ||
          Delete->getArgOperand(0) != Free)
        return std::nullopt;
      Calls.Deletes.push_back(Delete);
    }
  return Calls;
}

/// Whether leaving out \p New is all that an elision would do. Its arguments
/// may be copies, which it would have destroyed.
static bool isAloneUnderCoroAlloc(CallBase &New) {
  BasicBlock *Before = New.getParent()->getSinglePredecessor();
  auto *Fork = Before ? dyn_cast<BranchInst>(Before->getTerminator()) : nullptr;
  return Fork && Fork->isConditional() &&
         isa<CoroAllocInst>(Fork->getCondition()) &&
         count_if(*New.getParent(), isRealCall) == 1;
}

static bool isGlobalAllocator(const Allocator &Calls,
                              const TargetLibraryInfo &TLI) {
  return callsLibrary(*Calls.New, TLI) &&
         all_of(Calls.Deletes,
                [&](CallBase *Delete) { return callsLibrary(*Delete, TLI); });
}

/// Whether a block of the cache can replace one of the custom allocator of \p
/// F.
static bool canBypassAllocator(const Function &F, const Allocator &Calls) {
  // An allocator that can fail may be there to enforce a limit.
  return !hasMark(F, Mark::NoElide) && !Calls.MayReturnNull &&
         Calls.New->getRetAlign().valueOrOne() <= Calls.BlockAlignment &&
         isAloneUnderCoroAlloc(*Calls.New);
}

/// Reads the symbol, since an argument of an empty class is absent from the IR.
static bool receivesOnlySize(const CallBase &New) {
  return !StringRef(demangleCallee(New, &Demangler::getFunctionParameters))
              .contains(',');
}

static DenseSet<const Function *> findRecursiveFunctions(Module &M) {
  DenseSet<const Function *> Recursive;
  CallGraph Graph(M);
  for (auto SCC = scc_begin(&Graph); !SCC.isAtEnd(); ++SCC)
    if (SCC.hasCycle())
      for (CallGraphNode *Node : *SCC)
        Recursive.insert(Node->getFunction());
  return Recursive;
}

/// Applies the options to the coroutine \p F.
static CacheUse chooseCacheUse(Function &F, const Allocator &Calls,
                               bool IsGlobal,
                               function_ref<bool()> IsRecursive) {
  std::string Promise = getPromiseTypeName(F);
  if (isPromiseExcludedFromCache(Promise) ||
      (!IsGlobal && !canBypassAllocator(F, Calls)))
    return CacheUse::Impossible;
  if (isPromiseIncludedInCache(Promise))
    return CacheUse::Used;

  CacheMode Mode = getCacheMode();
  if (IsGlobal)
    return Mode == CacheMode::Off ? CacheUse::NeedsGlobal : CacheUse::Used;
  auto KeepAllocator = [&](StringRef Reason) {
    if (Mode == CacheMode::All)
      remark(RemarkKind::Missed, "NotCached", F, [&] {
        return quotedName(F) + " keeps the allocator of its promise type '" +
               Promise + "', since " + Reason.str();
      });
    return CacheUse::Impossible;
  };
  // An argument may be an arena, which frees frames that are never destroyed.
  if (!receivesOnlySize(*Calls.New))
    return KeepAllocator("that operator new receives more than the size");
  // A deep recursion exceeds the cache's capacity, and then only pays for
  // misses.
  if (IsRecursive())
    return KeepAllocator("the coroutine is recursive");
  return Mode == CacheMode::All ? CacheUse::Used : CacheUse::NeedsAll;
}

static Function *declareNew(Module &M, Type *Size, Mark Kind) {
  auto *New = cast<Function>(
      M.getOrInsertFunction(nameOf(Kind),
                            PointerType::getUnqual(M.getContext()), Size)
          .getCallee());
  New->setReturnDoesNotAlias();
  if (Kind == Mark::CacheNew)
    New->addRetAttr(Attribute::NonNull);
  else
    New->setDoesNotThrow();
  return New;
}

static Function *declareDelete(Module &M, Type *Size) {
  LLVMContext &Context = M.getContext();
  auto *Delete = cast<Function>(
      M.getOrInsertFunction(nameOf(Mark::CacheDelete), Type::getVoidTy(Context),
                            PointerType::getUnqual(Context), Size)
          .getCallee());
  Delete->setDoesNotThrow();
  Delete->addFnAttr(Attribute::get(Context, Attribute::AllocKind,
                                   uint64_t(AllocFnKind::Free)));
  Delete->addFnAttr("alloc-family", nameOf(Mark::CacheNew));
  Delete->addParamAttr(0, Attribute::AllocatedPointer);
  return Delete;
}

namespace {
/// The size of a frame, and whether cacheUseOf() will accept the frame.
struct FrameTest {
  Value *Size, *IsCacheable;
};
} // namespace

static FrameTest createFrameTest(IRBuilderBase &B, const Allocator &Calls) {
  Type *SizeType = Calls.New->getArgOperand(0)->getType();
  auto IsAtMost = [&](Value *V, uint64_t Limit) {
    return B.CreateICmpULE(V, ConstantInt::get(SizeType, Limit));
  };
  Value *Size = B.CreateIntrinsic(Intrinsic::coro_size, {SizeType}, {});
  Value *Fits = IsAtMost(Size, maxCachedSize());
  if (any_of(instructions(Calls.New->getFunction()), IsaPred<CoroAlignInst>))
    Fits = B.CreateAnd(
        Fits, IsAtMost(B.CreateIntrinsic(Intrinsic::coro_align, {SizeType}, {}),
                       Calls.BlockAlignment.value()));
  return {Size, Fits};
}

/// Calls the cache in place of each operator delete, if the frame is cacheable
/// and \p IsCached is true.
static void redirectDeletes(const Allocator &Calls, Value *IsCached) {
  for (CallBase *Delete : Calls.Deletes) {
    IRBuilder<> B(Delete);
    auto [Size, IsCacheable] = createFrameTest(B, Calls);
    replaceCall(&copyCallIf(B.CreateAnd(IsCacheable, IsCached), *Delete),
                declareDelete(*Delete->getModule(), Size->getType()),
                {Delete->getArgOperand(0), Size});
  }
}

static void replaceGlobalAllocator(const Allocator &Calls) {
  IRBuilder<> B(Calls.New);
  auto [Size, IsCacheable] = createFrameTest(B, Calls);
  Mark Kind = Calls.MayReturnNull ? Mark::CacheNewNoThrow : Mark::CacheNew;
  replaceCall(&copyCallIf(IsCacheable, *Calls.New),
              declareNew(*Calls.New->getModule(), Size->getType(), Kind), Size);
  redirectDeletes(Calls, B.getTrue());
}

static void bypassCustomAllocator(const Allocator &Calls) {
  CallBase &New = *Calls.New;
  IRBuilder<> B(&New);
  auto [Size, IsCacheable] = createFrameTest(B, Calls);
  BasicBlock *Head = New.getParent();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(IsCacheable, New.getIterator(),
                                             /*Unreachable=*/false));
  CallInst *TryNew = createCall(
      B, declareNew(*New.getModule(), Size->getType(), Mark::CacheTryNew),
      Size);

  B.SetInsertPoint(&New);
  PHINode *Cached = B.CreatePHI(New.getType(), 2, "cached");
  Cached->addIncoming(Constant::getNullValue(New.getType()), Head);
  Cached->addIncoming(TryNew, TryNew->getParent());
  Value *HasBlock = B.CreateIsNotNull(Cached);
  CallBase *Copy = &copyCallIf(
      HasBlock, New, MDBuilder(New.getContext()).createLikelyBranchWeights());
  if (auto *Invoke = dyn_cast<InvokeInst>(Copy))
    Copy = changeToCall(Invoke);
  replaceAndErase(Copy, Cached);

  B.SetInsertPoint(Calls.Block);
  PHINode *IsCached = B.CreatePHI(B.getInt1Ty(), 2, "is.cached");
  for (auto [Block, Predecessor] :
       zip(Calls.Block->incoming_values(), Calls.Block->blocks()))
    IsCached->addIncoming(
        isa<ConstantPointerNull>(Block) ? B.getFalse() : HasBlock, Predecessor);
  redirectDeletes(Calls, IsCached);
}

void fermata::routeFramesThroughCache(Module &M, FunctionAnalysisManager &FAM) {
  // A sanitizer must see each block come and go, also where one function has
  // opted out of its checks.
  if (any_of(M, isSanitized))
    return;
  std::optional<DenseSet<const Function *>> RecursiveFunctions;
  for (Function &F : M) {
    if (!hasMark(F, Mark::Prepared) || hasMark(F, Mark::NoCache) ||
        hasMark(F, Mark::AfterLink) || !isEnabled(Optimization::Cache, F))
      continue;
    std::optional<Allocator> Calls =
        findAllocator(*collect<CoroBeginInst>(F).front());
    if (!Calls)
      continue;
    bool IsGlobal =
        isGlobalAllocator(*Calls, FAM.getResult<TargetLibraryAnalysis>(F));
    CacheUse Use = chooseCacheUse(F, *Calls, IsGlobal, [&] {
      if (!RecursiveFunctions)
        RecursiveFunctions = findRecursiveFunctions(M);
      return RecursiveFunctions->contains(&F);
    });
    if (Use == CacheUse::Impossible)
      continue;
    if (!tripleOf(M).isOSLinux()) {
      if (Use != CacheUse::Used)
        continue;
      return M.getContext().emitError(
          "-fermata-cache needs Linux's threads, but the target is '" +
          tripleOf(M).str() + "'");
    }
    if (Use == CacheUse::Used && IsGlobal)
      replaceGlobalAllocator(*Calls);
    else if (Use == CacheUse::Used)
      bypassCustomAllocator(*Calls);
    setCacheUse(F, Use);
  }
}
