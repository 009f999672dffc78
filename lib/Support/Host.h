// All that differs between the versions of LLVM that Fermata supports. No other
// file but Host.cpp tests the version.

#ifndef FERMATA_SUPPORT_HOST_H
#define FERMATA_SUPPORT_HOST_H

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/TargetParser/Triple.h"

static_assert(LLVM_VERSION_MAJOR >= 20 && LLVM_VERSION_MAJOR <= 22,
              "Fermata needs LLVM 20, 21 or 22");

#if LLVM_VERSION_MAJOR >= 22
#define FERMATA_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define FERMATA_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

namespace llvm {
class DominatorTree;
} // namespace llvm

namespace fermata {

// Coroutines.

/// The convention of the two functions in a frame's header.
inline constexpr llvm::CallingConv::ID EntryCallingConv =
    LLVM_VERSION_MAJOR >= 23 ? llvm::CallingConv::C : llvm::CallingConv::Fast;

/// A call of llvm.coro.is_in_ramp. Before 22, LLVM does not know that name, and
/// goes by the attributes of its declaration.
class IsInRampInst : public llvm::IntrinsicInst {
public:
  static llvm::CallInst *create(llvm::IRBuilderBase &B);

  static bool classof(const llvm::IntrinsicInst *I);
  static bool classof(const llvm::Value *V) {
    return llvm::isa<IntrinsicInst>(V) && classof(llvm::cast<IntrinsicInst>(V));
  }
};

/// Brings the coroutine intrinsics in \p F to the form that they have in 22.
void unifyIntrinsics(llvm::Function &F);

/// Lets the users of a coro.end that returns `i1` ask IsInRampInst instead.
void replaceResultOfEnd(llvm::CallInst &End);

// Lifetime markers. Before 22 they take a size first, and any pointer.

inline llvm::Value *markedPointer(const llvm::Instruction &Marker) {
  const auto &Call = llvm::cast<llvm::LifetimeIntrinsic>(Marker);
  return Call.getArgOperand(Call.arg_size() - 1);
}
/// Whether \p Marker names an alloca itself, and all of its bytes.
bool marksWholeLocal(const llvm::LifetimeIntrinsic &Marker);
void startLifetime(llvm::AllocaInst &Local, llvm::BasicBlock::iterator Before);
void endLifetime(llvm::AllocaInst &Local, llvm::BasicBlock::iterator Before);

// Other IR.

llvm::Triple tripleOf(const llvm::Module &M);

/// \p Target, as TargetRegistry and Target take it.
#if LLVM_VERSION_MAJOR >= 21
inline llvm::Triple forRegistry(const llvm::Triple &Target) { return Target; }
#else
inline std::string forRegistry(const llvm::Triple &Target) {
  return Target.str();
}
#endif

/// Whether \p Kind asks for a sanitizer that some supported version lacks.
bool isNewerInstrumentation(llvm::Attribute::AttrKind Kind);

/// The attribute that says of a parameter that its address does not escape.
llvm::Attribute notCaptured(llvm::LLVMContext &Context);

/// Whether \p Pointer may escape anywhere in its function.
bool mayBeCaptured(const llvm::Value *Pointer);

/// Whether \p Pointer may have escaped before \p At. A return does not count.
bool mayBeCapturedBefore(const llvm::Value *Pointer,
                         const llvm::Instruction &At,
                         const llvm::DominatorTree &Tree);

/// Scales \p Weights down to 32 bits where they need it.
void setScaledWeights(llvm::Instruction &Fork,
                      llvm::ArrayRef<uint64_t> Weights);

// Debug information.

llvm::SmallVector<llvm::DbgVariableRecord *> findDebugRecords(llvm::Value *V);

/// Whether \p Record is a #dbg_declare_value, which is new in 22.
bool declaresValue(const llvm::DbgVariableRecord &Record);

/// \p Old in another scope, with all else that a location holds.
llvm::TempDILocation copyLocation(const llvm::DILocation &Old,
                                  llvm::DILocalScope *Scope,
                                  llvm::DILocation *InlinedAt);

/// In 20, a label holds neither its column nor its state.
llvm::DILabel *createSuspendLabel(llvm::DISubprogram &Program,
                                  llvm::StringRef Name,
                                  const llvm::DILocation &At, unsigned State);

/// The discriminants of the variants that it takes to cover some states, given
/// as pairs of first and last. In 20, a variant has one state, and only the
/// first 64 are covered.
llvm::SmallVector<llvm::Constant *>
discriminantsOf(llvm::LLVMContext &Context, llvm::ArrayRef<uint64_t> Bounds);

bool isSwift(const llvm::DICompileUnit &Unit);

// Utilities.

/// Ends the program with status 1, and without a request for a bug report.
[[noreturn]] void exitWithError(const llvm::Twine &Message);

/// Calls \p Action when the result goes out of scope.
template <typename Fn> [[nodiscard]] auto atScopeExit(Fn Action) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::scope_exit(std::move(Action));
#else
  return llvm::make_scope_exit(std::move(Action));
#endif
}

/// Stands for insert_range(), which the sets of 20 lack.
template <typename Set, typename Range> void insertAll(Set &Into, Range &&All) {
  Into.insert(llvm::adl_begin(All), llvm::adl_end(All));
}

/// Stands for contains(), which in 20 takes no pointer to const.
template <typename T>
bool hasMember(const llvm::SetVector<T *> &Set, const T *Member) {
  return Set.contains(const_cast<T *>(Member));
}

/// Stands for consume_front(), which the ArrayRef of 20 lacks.
template <typename T> const T &takeFront(llvm::ArrayRef<T> &List) {
  const T &First = List.front();
  List = List.drop_front();
  return First;
}

} // namespace fermata

#endif // FERMATA_SUPPORT_HOST_H
