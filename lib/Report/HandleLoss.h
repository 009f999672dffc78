// Looks for the place where a caller stops being the visible owner of a frame.
// The ownership analysis only knows that some path misses the destruction. This
// follows the uses of the handle, without regard to paths, and picks the one
// that most likely is why. Only messages depend on it.

#ifndef FERMATA_REPORT_HANDLELOSS_H
#define FERMATA_REPORT_HANDLELOSS_H

#include "Model/Summary.h"

namespace fermata {

struct HandleLoss {
  /// In the order of how surely each prevents an elision.
  enum Way : uint8_t {
    Reloaded,         ///< It is destroyed through a copy read from its frame.
    GivenToCoroutine, ///< Which is not proved to destroy it.
    ResultEscapes,    ///< Other code can reach the object that holds it.
    Returned,
    Stored,  ///< In memory that is not a local.
    Passed,  ///< To a function whose body is not visible.
    Adopted, ///< By a coroutine that destroys it, if more conditions hold.
  };
  Way How;
  /// It happens in an await_suspend.
  bool IsInAwait = false;
  /// The symbol of the coroutine that it is given to, or of the function in
  /// another file than the call's that does it. Otherwise empty.
  std::string Within{};
  bool IsInLibrary = false;
  /// The code that does it is known to be in the file of the call.
  bool IsBesideCall = false;
  std::string File{};
  unsigned Line = 0;
};

/// \p Site calls a ramp that has a summary in \p Coroutines.
std::optional<HandleLoss> findHandleLoss(llvm::CallBase &Site,
                                         const Summaries &Coroutines);

} // namespace fermata

#endif // FERMATA_REPORT_HANDLELOSS_H
