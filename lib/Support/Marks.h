// Reads and writes the private marks that Marks.def lists.

#ifndef FERMATA_SUPPORT_MARKS_H
#define FERMATA_SUPPORT_MARKS_H

#include "llvm/IR/Module.h"
#include <optional>

namespace fermata {

enum class Mark : uint8_t {
#define MARK(Id, Name, Carrier, Deadline) Id,
#include "Support/Marks.def"
};

/// The step after which a mark must be gone, in the order in which they run.
enum class Deadline : uint8_t {
  Split,  ///< The split of the coroutine that holds it.
  Finish, ///< FinishPass.
  Tune,   ///< TuneResumePass.
  Link,   ///< LinkPass.
  Never,
};

llvm::StringRef nameOf(Mark Which);

/// False also if \p V is not the kind of value that carries \p Which.
bool hasMark(const llvm::Value &V, Mark Which);
/// Only attributes can hold \p Text.
void setMark(llvm::Value &V, Mark Which, llvm::StringRef Text = "");
void clearMark(llvm::Value &V, Mark Which);

llvm::StringRef markText(const llvm::Value &V, Mark Which);
std::optional<uint64_t> markNumber(const llvm::Value &V, Mark Which);

/// Whether \p Name is that of a mark whose deadline is \p Step or earlier.
bool isDueBy(llvm::StringRef Name, Deadline Step);

/// A mark in \p F or \p M that should be gone after \p Step, if there is one.
std::optional<Mark> findLeftover(const llvm::Function &F, Deadline Step);
std::optional<Mark> findLeftover(const llvm::Module &M, Deadline Step);

/// Removes each of \p Marks from \p F and its instructions.
void clearMarks(llvm::Function &F, llvm::ArrayRef<Mark> Marks);

} // namespace fermata

#endif // FERMATA_SUPPORT_MARKS_H
