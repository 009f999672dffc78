// The switched-resume ABI, which C++ uses. The frame begins with pointers to a
// resume and a destroy function, and a state says where each continues:
//
//   %token = coro.save                      store @f.resume, %frame
//   ...                              =>     store i8 1, %frame.state
//   coro.suspend(%token)                    ...
//                                           ret void

#ifndef FERMATA_LOWER_EMIT_SWITCH_H
#define FERMATA_LOWER_EMIT_SWITCH_H

#include "Lower/Emit/Body.h"
#include "Model/SwitchEntries.h"

namespace fermata {

/// Adds the new functions to \p Created, callees before their callers.
SwitchEntries emitSwitch(const Body &Source, const SwitchRequest &Request,
                         llvm::SmallVectorImpl<llvm::Function *> &Created);

} // namespace fermata

#endif // FERMATA_LOWER_EMIT_SWITCH_H
