// Lets swifterror values cross a suspend. A swifterror alloca or parameter
// looks like memory, but the back end keeps it in a register. So it cannot be
// moved into the frame, and each function made by the split needs its own.
//
// The error is therefore kept in SSA values, which are spilled like any other,
// and is in a swifterror slot only around the instructions that need it there:
//
//   call void @f(ptr swifterror %error)
//
// becomes, in short,
//
//   store ptr %before, ptr %error.slot
//   call void @f(ptr swifterror %error.slot)
//   %after = load ptr, ptr %error.slot

#ifndef FERMATA_LOWER_NORMALIZE_SWIFTERROR_H
#define FERMATA_LOWER_NORMALIZE_SWIFTERROR_H

#include "llvm/IR/Function.h"

namespace fermata {

/// Promotes the swifterror allocas and parameter of \p F to SSA values. Leaves
/// one swifterror alloca, which is used only around calls, suspends and ends.
void carrySwiftErrors(llvm::Function &F);

/// After the split, replaces the alloca that carrySwiftErrors() left by the
/// swifterror parameter of \p F, if it has one.
void bindSwiftErrorSlot(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_NORMALIZE_SWIFTERROR_H
