// Checks the emitted functions, and not a model of them. Once a coroutine has
// suspended, another thread may be running it, or have freed it. So from there
// to the return, no instruction may access its frame, unless the program itself
// asks for that through a pointer that it let escape. Each access to a frame
// must also cover whole bytes; see Lower/Emit/WideAccesses.h.

#ifndef FERMATA_LOWER_CHECK_EXITPATHS_H
#define FERMATA_LOWER_CHECK_EXITPATHS_H

#include "Lower/Frame/FramePlan.h"

namespace fermata {

class ExitPathChecker {
public:
  /// Marks the exit of each suspend, so that the mark is copied with the code.
  ExitPathChecker(const Coroutine &C, const Liveness &Live,
                  const FramePlan &Plan);

  /// Checks an emitted function, and removes the marks from it.
  llvm::Error check(llvm::Function &Emitted) const;

private:
  const llvm::Function &Ramp;
  /// For each state, the bytes of the frame that the program cannot name.
  std::vector<Range> PrivateBytes;
};

} // namespace fermata

#endif // FERMATA_LOWER_CHECK_EXITPATHS_H
