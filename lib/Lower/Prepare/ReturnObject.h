// When the result of get_return_object() is converted to the return type, it
// lives on the ramp's stack. Clang 22 nevertheless destroys it among the
// coroutine's last cleanups, which may run much later and on another stack:
//
//   cleanup:                            cleanup:
//     if (alive) destroy(result)          if (in_ramp && alive) destroy(result)
//   exit:                          =>   exit:
//     convert(result)                     convert(result)
//                                         if (in_ramp && alive) destroy(result)
//
// Clang 20 and 21 convert and destroy it after coro.end, which needs no repair.

#ifndef FERMATA_LOWER_PREPARE_RETURNOBJECT_H
#define FERMATA_LOWER_PREPARE_RETURNOBJECT_H

#include "llvm/IR/Function.h"

namespace fermata {

/// Makes the ramp, and only the ramp, destroy that object, or reports that it
/// cannot.
void repairReturnObject(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_RETURNOBJECT_H
