// Selects coroutines by name, for --show and the guards.

#ifndef FERMATA_TOOL_PATTERN_H
#define FERMATA_TOOL_PATTERN_H

#include "Support/Names.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Regex.h"

namespace fermata {

/// Matches a name as a regular expression or as a plain substring, or a symbol
/// exactly. C++ names are full of regex metacharacters, and the substring match
/// lets users paste a name from a report without escaping it.
class Pattern {
public:
  explicit Pattern(llvm::StringRef Text) : Text(Text), Expression(Text) {}

  bool matches(llvm::StringRef Name, llvm::StringRef Symbol) const {
    return Symbol == Text || isIn(Name) || isIn(shortName(Name));
  }

  /// Disregards the types in the name, unless all of it has been pasted. A
  /// library's template often has the user's names among its arguments.
  bool matchesOwnName(llvm::StringRef Name, llvm::StringRef Symbol) const {
    return Symbol == Text || Name == Text || shortName(Name) == Text ||
           isIn(bareName(Name));
  }

  /// The error for a pattern that has matched none of \p Candidates.
  llvm::Error unmatched(llvm::StringRef Candidates) const {
    std::string Problem;
    if (!Expression.isValid(Problem))
      Problem = ", and is not a regular expression: " + Problem;
    return llvm::createStringError("'" + Text + "' matches no " + Candidates +
                                   Problem);
  }

private:
  bool isIn(llvm::StringRef Name) const {
    return (!Text.empty() && Name.contains(Text)) ||
           (Expression.isValid() && Expression.match(Name));
  }

  llvm::StringRef Text;
  llvm::Regex Expression;
};

} // namespace fermata

#endif // FERMATA_TOOL_PATTERN_H
