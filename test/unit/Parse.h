// IR for the tests that need some.
#pragma once

#include "Support/Host.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

/// The tests are written for LLVM 22. Earlier versions have other signatures.
inline std::string inHostDialect(std::string Text, llvm::LLVMContext &Context) {
  using namespace llvm;
  auto ReplaceAll = [&](StringRef Old, StringRef New) {
    SmallVector<StringRef> Parts;
    StringRef(Text).split(Parts, Old);
    Text = join(Parts, New);
  };
  if (!Intrinsic::getType(Context, Intrinsic::coro_end)
           ->getReturnType()
           ->isVoidTy())
    ReplaceAll("void @llvm.coro.end(", "i1 @llvm.coro.end(");
  if (Intrinsic::getType(Context, Intrinsic::lifetime_start,
                         PointerType::getUnqual(Context))
          ->getNumParams() == 2)
    for (StringRef Marker : {"@llvm.lifetime.start(", "@llvm.lifetime.end("})
      ReplaceAll(Marker, Marker.str() + "i64 -1, ");
  ReplaceAll("captures(none)", fermata::notCaptured(Context).getAsString());
  return Text;
}

inline std::unique_ptr<llvm::Module> parse(const llvm::Twine &Text,
                                           llvm::LLVMContext &Context) {
  llvm::SMDiagnostic Problem;
  std::unique_ptr<llvm::Module> M = llvm::parseAssemblyString(
      inHostDialect(Text.str(), Context), Problem, Context);
  if (!M || llvm::verifyModule(*M, &llvm::errs()))
    fermata::exitWithError("bad test input: " + Problem.getMessage());
  return M;
}
