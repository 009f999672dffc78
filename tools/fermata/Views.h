// Prints records as text, JSON or HTML, or as the difference of two builds.

#ifndef FERMATA_TOOL_VIEWS_H
#define FERMATA_TOOL_VIEWS_H

#include "Scope.h"

namespace fermata {

/// The table of frames, and every call.
void printOverview(llvm::raw_ostream &OS, const Record &R);

/// The calls that allocate, the most frequent first.
void printAllocations(llvm::raw_ostream &OS, const Record &R,
                      const Scope &Only);

/// The fields, suspends and calls of one coroutine.
void printFrame(llvm::raw_ostream &OS, const CoroutineRecord &C);

void printJSON(llvm::raw_ostream &OS, const Record &R);

void printHTML(llvm::raw_ostream &OS, const Record &R);

void printDiff(llvm::raw_ostream &OS, const Record &Old, const Record &New);

} // namespace fermata

#endif // FERMATA_TOOL_VIEWS_H
