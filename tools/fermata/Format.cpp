// Formats text, warnings and errors for the terminal.

#include "Format.h"
#include "Support/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace fermata;

std::string fermata::printable(const Twine &Text) {
  std::string Result;
  for (char C : Text.str()) {
    if (isPrint(C) || !isASCII(C))
      Result += C;
    else
      Result += "\\x" + utohexstr(C, /*LowerCase=*/true, /*Width=*/2);
  }
  return Result;
}

static bool ShowsFullNames = false;

void fermata::showFullNames() { ShowsFullNames = true; }

std::string fermata::shown(StringRef Name) {
  return printable(ShowsFullNames ? Name.str() : shortName(Name));
}

std::string fermata::shown(const FieldRecord &Field) {
  return printable(ShowsFullNames ? Field.Name : shortName(Field));
}

std::string fermata::shortName(const FieldRecord &Field) {
  if (Field.Kind == "child")
    return shortName(Field.Name);
  // A local of an inlined function, as in "x in f<T>".
  auto [Local, Function] = StringRef(Field.Name).split(" in ");
  if (Function.empty())
    return Field.Name;
  std::string Short = shortName((Function + "()").str());
  return (Local + " in " + StringRef(Short).drop_back(2)).str();
}

std::string fermata::sourceLine(StringRef File, uint64_t Line) {
  return printable(Line ? File + ":" + utostr(Line) : Twine(File));
}

std::string fermata::counted(uint64_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

void fermata::warn(const Twine &Message) {
  WithColor::warning(errs(), "fermata") << printable(Message) << '\n';
}

void fermata::addError(Error &All, const Twine &Message) {
  All = joinErrors(std::move(All), createStringError(Message));
}

void fermata::blameLackOfMemoryOn(StringRef Path) {
  static std::string Message;
  Message = "fermata: error: '" + printable(Path) + "': out of memory\n";
  std::set_new_handler([] {
    errs() << Message;
    sys::RunInterruptHandlers();
    std::_Exit(1);
  });
}

void fermata::printErrors(Error Failure) {
  outs().flush();
  handleAllErrors(std::move(Failure), [](const ErrorInfoBase &Info) {
    WithColor::error(errs(), "fermata") << printable(Info.message()) << '\n';
  });
}
