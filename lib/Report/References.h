// Lists the uses of functions that may be coroutines of other files.

#ifndef FERMATA_REPORT_REFERENCES_H
#define FERMATA_REPORT_REFERENCES_H

#include "Report/Record.h"
#include "llvm/IR/Module.h"

namespace fermata {

References findReferences(llvm::Module &M);

} // namespace fermata

#endif // FERMATA_REPORT_REFERENCES_H
