// The part of a switched-resume frame that every compiler agrees on: a pointer
// to the resume function, a pointer to the destroy function, and the promise.

#ifndef FERMATA_MODEL_HEADER_H
#define FERMATA_MODEL_HEADER_H

#include "Support/IR.h"
#include <optional>

namespace fermata {

enum class HeaderWord : uint8_t { Resume, Destroy };

inline uint64_t offsetOf(HeaderWord Word, const llvm::DataLayout &DL) {
  return Word == HeaderWord::Resume ? 0 : DL.getPointerSize();
}

inline uint64_t headerSize(const llvm::DataLayout &DL) {
  return uint64_t{2} * DL.getPointerSize();
}

inline uint64_t promiseOffset(llvm::Align Promise, const llvm::DataLayout &DL) {
  return alignTo(headerSize(DL), Promise);
}

/// `void (ptr)`.
llvm::FunctionType *entryType(llvm::LLVMContext &Context);

/// Loads a function from the header of \p Handle, in order to call it.
///
/// Libraries build frames by hand from ordinary C++ functions, whose calling
/// convention is not that of a real entry. The processor does not mind, but
/// LLVM deletes such a call as soon as it is direct. So the loaded pointer
/// passes through llvm.strip.invariant.group, which makes no code and which no
/// pass looks through. Only DevirtualizePass makes the call direct, and only if
/// the conventions agree.
llvm::Value *loadEntry(llvm::IRBuilderBase &B, llvm::Value *Handle,
                       HeaderWord Word);

/// The pointer behind a result of loadEntry(), or null if \p V is none.
llvm::Value *loadedEntry(const llvm::Value *V);

/// Calls a resume or destroy function.
llvm::CallInst *createEntryCall(llvm::IRBuilderBase &B, llvm::Value *Entry,
                                llvm::Value *Handle);

/// Recognizes a call through a word of the header of its own argument.
std::optional<HeaderWord> matchHeaderCall(const llvm::CallBase &Call);

} // namespace fermata

#endif // FERMATA_MODEL_HEADER_H
