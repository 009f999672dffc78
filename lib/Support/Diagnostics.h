// Errors and remarks.

#ifndef FERMATA_SUPPORT_DIAGNOSTICS_H
#define FERMATA_SUPPORT_DIAGNOSTICS_H

#include "llvm/IR/Instruction.h"
#include "llvm/Support/Error.h"
#include <string>

namespace fermata {

/// The name in quotes, as messages show it: short, unless the user has asked
/// for full names.
std::string quotedName(llvm::StringRef Symbol);
std::string quotedName(const llvm::Function &F);

/// Says that the function around \p At cannot be lowered.
llvm::Error refuse(const llvm::Instruction &At, const llvm::Twine &Why);

/// Like refuse(), where a check has caught a fault of Fermata's own.
llvm::Error internalError(const llvm::Instruction &At, const llvm::Twine &What);

void warn(const llvm::Instruction &At, const llvm::Twine &Text);

/// Reports an error made by refuse(), and empties \p F so that no later pass
/// meets what was wrong with it.
void reportAndDiscard(llvm::Function &F, llvm::Error Failure);

enum class RemarkKind : uint8_t { Passed, Missed, Analysis };

/// Whether somebody listens to remarks.
bool wantsRemarks(llvm::LLVMContext &Context);

/// Emits a remark at \p At. \p Text runs only if somebody is listening.
void remark(RemarkKind Kind, llvm::StringRef Name, const llvm::Instruction &At,
            llvm::function_ref<std::string()> Text);

/// Emits a remark about the whole of \p F.
void remark(RemarkKind Kind, llvm::StringRef Name, const llvm::Function &F,
            llvm::function_ref<std::string()> Text);

} // namespace fermata

#endif // FERMATA_SUPPORT_DIAGNOSTICS_H
