// The coroutines that --only-name and --only-in limit the guards to.

#ifndef FERMATA_TOOL_SCOPE_H
#define FERMATA_TOOL_SCOPE_H

#include "Report/Record.h"
#include "llvm/ADT/StringSet.h"

namespace fermata {

class Scope {
public:
  /// Has the coroutines of \p R that match one of \p Names or lie in one of
  /// \p Folders, or all if both are empty. It is an error if one of those
  /// matches nothing, so that a typing error does not turn a guard off.
  static llvm::Expected<Scope> find(const Record &R,
                                    llvm::ArrayRef<std::string> Names,
                                    llvm::ArrayRef<std::string> Folders);

  bool contains(const FunctionRecord &Coroutine) const {
    return IsAll || Members.contains(&Coroutine);
  }
  /// A call belongs to its callee, whose frame it makes.
  bool contains(const CallRecord &Call) const {
    return IsAll || Symbols.contains(Call.Symbol);
  }

private:
  bool IsAll = true;
  llvm::DenseSet<const FunctionRecord *> Members;
  llvm::StringSet<> Symbols;
};

} // namespace fermata

#endif // FERMATA_TOOL_SCOPE_H
