// Builds a generator with IRBuilder, lowers it with Fermata, and runs it under
// ORC. With any argument it breaks a rule, to show how errors arrive.

#include "fermata/Fermata.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

/// What the generator and each of its continuations return.
struct Step {
  Step (*Next)(void *Buffer);
  int64_t Value;
};
constexpr unsigned BufferSize = 16;

/// Step squares(void *Buffer, int64_t Last) yields 1, 4, 9, ... Last * Last.
static void defineSquares(Module &M, bool Broken) {
  IRBuilder<> B(M.getContext());
  Type *Ptr = B.getPtrTy(), *Int = B.getInt64Ty();
  Type *Result = StructType::get(Ptr, Int);
  auto Declare = [&](StringRef Name, Type *Returns, ArrayRef<Type *> Takes) {
    return Function::Create(FunctionType::get(Returns, Takes, false),
                            Function::ExternalLinkage, Name, M);
  };
  Function *F = Declare("squares", Result, {Ptr, Int});
  BasicBlock *Entry = BasicBlock::Create(B.getContext(), "entry", F);
  BasicBlock *Loop = BasicBlock::Create(B.getContext(), "loop", F);
  BasicBlock *Done = BasicBlock::Create(B.getContext(), "done", F);

  B.SetInsertPoint(Entry);
  Value *Id = B.CreateIntrinsic(
      Intrinsic::coro_id_retcon, {},
      {B.getInt32(BufferSize), B.getInt32(alignof(int64_t)), F->getArg(0),
       Declare("prototype", Result, Ptr), Declare("malloc", Ptr, Int),
       Declare("free", B.getVoidTy(), Ptr)});
  Value *Frame = B.CreateIntrinsic(Intrinsic::coro_begin, {},
                                   {Id, Constant::getNullValue(Ptr)});
  B.CreateBr(Loop);

  B.SetInsertPoint(Loop);
  PHINode *N = B.CreatePHI(Int, 2);
  Value *Square = Broken ? B.getTrue() : B.CreateMul(N, N);
  B.CreateIntrinsic(Intrinsic::coro_suspend_retcon, {B.getVoidTy()}, {Square});
  N->addIncoming(B.getInt64(1), Entry);
  N->addIncoming(B.CreateAdd(N, B.getInt64(1)), Loop);
  B.CreateCondBr(B.CreateICmpSLT(N, F->getArg(1)), Loop, Done);

  B.SetInsertPoint(Done);
  B.CreateIntrinsic(
      Intrinsic::coro_end, {},
      {Frame, B.getFalse(), ConstantTokenNone::get(B.getContext())});
  B.CreateUnreachable();
}

static void optimize(Module &M, TargetMachine &Target) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder Builder(&Target);
  fermata::registerPasses(Builder);
  Builder.registerModuleAnalyses(MAM);
  Builder.registerCGSCCAnalyses(CGAM);
  Builder.registerFunctionAnalyses(FAM);
  Builder.registerLoopAnalyses(LAM);
  Builder.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  Builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2).run(M, MAM);
}

static void printDiagnostic(const DiagnosticInfo *Info, void *Failed) {
  if (Info->getSeverity() != DS_Error)
    return;
  *static_cast<bool *>(Failed) = true;
  DiagnosticPrinterRawOStream Printer(errs() << "generator: ");
  Info->print(Printer);
}

int main(int Argc, char **) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  ExitOnError Check("generator: ");
  auto Host = Check(orc::JITTargetMachineBuilder::detectHost());
  std::unique_ptr<TargetMachine> Target = Check(Host.createTargetMachine());

  bool Failed = false;
  auto Context = std::make_unique<LLVMContext>();
  Context->setDiagnosticHandlerCallBack(printDiagnostic, &Failed);
  auto M = std::make_unique<Module>("example", *Context);
  M->setDataLayout(Target->createDataLayout());
  defineSquares(*M, /*Broken=*/Argc > 1);
  optimize(*M, *Target);
  if (Failed)
    return 1;

  std::unique_ptr<orc::LLJIT> Jit = Check(orc::LLJITBuilder().create());
  Check(Jit->addIRModule({std::move(M), std::move(Context)}));
  auto *Squares = Check(Jit->lookup("squares")).toPtr<Step(void *, int64_t)>();
  alignas(int64_t) char Buffer[BufferSize];
  for (Step S = Squares(Buffer, 5); S.Next; S = S.Next(Buffer))
    outs() << S.Value << '\n';
}
