// Reads a module, runs a pass pipeline with Fermata's passes registered, and
// writes the module, much as `opt` with the plugin does.

#include "Lower.h"
#include "Bitcode.h"
#include "Output.h"
#include "Support/Host.h"
#include "fermata/Fermata.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace fermata;

namespace {
/// Collects errors for the caller, and lets LLVM print warnings and remarks.
struct ErrorCollector : DiagnosticHandler {
  explicit ErrorCollector(std::vector<std::string> &Errors) : Errors(Errors) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() != DS_Error)
      return false;
    raw_string_ostream OS(Errors.emplace_back());
    DiagnosticPrinterRawOStream Printer(OS);
    if (const auto *Refusal = dyn_cast<DiagnosticInfoUnsupported>(&Info)) {
      if (Refusal->isLocationAvailable())
        OS << Refusal->getLocationStr() << ": ";
      OS << Refusal->getMessage();
    } else {
      Info.print(Printer);
    }
    return true;
  }

  std::vector<std::string> &Errors;
};
} // namespace

/// One error for each line of each message.
static Error errorsIn(StringRef File, ArrayRef<std::string> Messages) {
  Error All = Error::success();
  for (StringRef Message : Messages)
    for (StringRef Line : split(Message.trim(), '\n'))
      All = joinErrors(std::move(All), createStringError(File + ": " + Line));
  return All;
}

/// Null for a module that names no target.
static Expected<std::unique_ptr<TargetMachine>>
createTarget(const Triple &Name) {
  if (Name.str().empty())
    return nullptr;
  std::string Problem;
  const Target *Found =
      TargetRegistry::lookupTarget(forRegistry(Name), Problem);
  if (!Found)
    return createStringError(Problem);
  return std::unique_ptr<TargetMachine>(
      Found->createTargetMachine(forRegistry(Name), "", "", {}, std::nullopt));
}

/// The parser derives missing alignments from the data layout. So a module that
/// has no layout must get its target's before it is parsed.
static std::optional<std::string> impliedLayout(StringRef Name,
                                                StringRef Layout) {
  if (Layout.empty())
    if (auto Target = expectedToOptional(createTarget(Triple(Name)));
        Target && *Target)
      return (*Target)->createDataLayout().getStringRepresentation();
  return std::nullopt;
}

/// Like parseIR(), which would verify a module with debug information before
/// Swift's intrinsics could be upgraded.
static std::unique_ptr<Module>
parse(MemoryBufferRef File, SMDiagnostic &Problem, LLVMContext &Context) {
  if (identify_magic(File.getBuffer()) == file_magic::bitcode)
    return parseIR(File, Problem, Context, ParserCallbacks(impliedLayout));
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(File), SMLoc());
  auto M = std::make_unique<Module>(File.getBufferIdentifier(), Context);
  if (LLParser(File.getBuffer(), Sources, Problem, M.get(), nullptr, Context)
          .Run(/*UpgradeDebugInfo=*/false, impliedLayout))
    return nullptr;
  upgradeSwiftModule(*M);
  UpgradeDebugInfo(*M);
  return M;
}

/// The parser does not name a word that it does not know.
static std::string explain(const SMDiagnostic &Problem) {
  StringRef Word = Problem.getLineContents()
                       .substr(Problem.getColumnNo())
                       .take_while(isAlpha);
  if (Word != "swiftcoro" && Word != "swiftcorocc")
    return Problem.getMessage().str();
  return ("'" + Word +
          "' belongs to Swift's llvm.coro.id.retcon.once.dynamic accessors, "
          "which only its fork of LLVM can compile; turn off the feature "
          "CoroutineAccessors")
      .str();
}

static Expected<std::unique_ptr<Module>> readModule(StringRef Path,
                                                    LLVMContext &Context) {
  auto File = MemoryBuffer::getFileOrSTDIN(Path);
  if (!File)
    return errorsIn(Path, File.getError().message());
  SMDiagnostic Problem;
  std::string Broken = "invalid IR: ";
  raw_string_ostream OS(Broken);
  std::unique_ptr<Module> M;
  bool IsBroken = false;
  blameCrashOn(Path, [&] {
    M = parse(**File, Problem, Context);
    IsBroken = M && verifyModule(*M, &OS);
  });
  if (!M) {
    std::string Where = Problem.getFilename().str();
    if (Problem.getLineNo() > 0)
      Where += ":" + itostr(Problem.getLineNo()) + ":" +
               itostr(Problem.getColumnNo() + 1);
    return createStringError(Where + ": " + explain(Problem));
  }
  if (IsBroken)
    return errorsIn(M->getModuleIdentifier(), Broken);
  return M;
}

static void runPipeline(Module &M, TargetMachine *Target, StringRef Pipeline) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  // Without this instrumentation, passes would optimize optnone functions.
  PassInstrumentationCallbacks Instrumentation;
  OptNoneInstrumentation OptNone(/*DebugLogging=*/false);
  OptNone.registerCallbacks(Instrumentation);

  PassBuilder Builder(Target, {}, std::nullopt, &Instrumentation);
  registerPasses(Builder);
  Builder.registerModuleAnalyses(MAM);
  Builder.registerCGSCCAnalyses(CGAM);
  Builder.registerFunctionAnalyses(FAM);
  Builder.registerLoopAnalyses(LAM);
  Builder.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  ModulePassManager Passes;
  cantFail(Builder.parsePassPipeline(Passes, Pipeline));
  Passes.run(M, MAM);
}

Error fermata::lower(const LowerJob &Job) {
  if (!Job.AsText && Job.Output == "-" && outs().is_displayed())
    return createStringError("bitcode is not for a terminal; use -S or -o");

  std::vector<std::string> Errors;
  LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<ErrorCollector>(Errors));
  Expected<std::unique_ptr<Module>> Read = readModule(Job.Input, Context);
  if (!Read)
    return Read.takeError();
  Module &M = **Read;
  auto Target = createTarget(tripleOf(M));
  if (!Target)
    return errorsIn(M.getModuleIdentifier(), toString(Target.takeError()));

  runPipeline(M, Target->get(), Job.Pipeline);
  if (!Errors.empty())
    return errorsIn(M.getModuleIdentifier(), Errors);
  return writeFile(Job.Output, [&](raw_ostream &OS) {
    if (Job.AsText)
      M.print(OS, nullptr);
    else
      WriteBitcodeToFile(M, OS);
  });
}
