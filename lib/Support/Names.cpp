#include "Support/Names.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace fermata;

/// In characters, with the brackets. Short lists tell overloads apart.
static constexpr size_t MaxListLength = 32;

/// The length of the operator's name that \p Text starts with, or zero. Its
/// brackets and spaces are not those of lists and types.
static size_t operatorLength(StringRef Text) {
  static constexpr StringLiteral Symbols[] = {
      "()", "[]", "<=>", "<<=", ">>=", "<< ", "< ", "<<",
      ">>", "<=", ">=",  "->*", "->",  "<",   ">"};
  StringRef Rest = Text;
  if (!Rest.consume_front("operator"))
    return 0;
  if (Rest.starts_with(" "))
    return std::min(Text.find_first_of("<("), Text.size());
  for (StringRef Symbol : Symbols)
    if (Rest.consume_front(Symbol))
      break;
  return Text.size() - Rest.size();
}

/// The length of the list in brackets that \p Text starts with.
static size_t listLength(StringRef Text) {
  int Angles = 0, Others = 0;
  for (size_t N = 0; N < Text.size(); ++N) {
    if (size_t Length = operatorLength(Text.substr(N))) {
      N += Length - 1;
      continue;
    }
    // LLVM leaves this parenthesis open in a cast to a function pointer.
    if (Text.substr(N).starts_with("(*>"))
      continue;
    // In an expression, > is within parentheses, and < follows a space.
    char C = Text[N];
    Others += StringRef("([{").contains(C) - StringRef(")]}").contains(C);
    bool IsOperator =
        N && (Text[N - 1] == '-' || Text.substr(N - 1, 2) == " <" ||
              Text.substr(N - 1, 3).contains("<<"));
    if (!Others && !IsOperator)
      Angles += (C == '<') - (C == '>');
    if (Angles <= 0 && Others <= 0)
      return N + 1;
  }
  return Text.size();
}

static void skipQualifiers(StringRef &Text) {
  while (Text.consume_front(" const") || Text.consume_front(" volatile") ||
         Text.consume_front(" &&") || Text.consume_front(" &"))
    ;
  if (Text.starts_with(" requires "))
    Text = "";
}

static std::string shorten(StringRef Rest, bool KeepsLists) {
  std::string Name;
  auto Take = [&](size_t Length) {
    StringRef Taken = Rest.take_front(Length);
    Rest = Rest.substr(Length);
    return Taken;
  };
  while (!Rest.empty()) {
    if (Rest.consume_front("(anonymous namespace)::"))
      continue;
    if (size_t Length = operatorLength(Rest)) {
      Name += Take(Length);
    } else if (Rest.starts_with("[abi:")) {
      Take(listLength(Rest));
    } else if (Rest.starts_with(" (.")) {
      // The suffix of a function that a coroutine was split into.
      Name += Take(Rest.size());
    } else if (Rest.consume_front(" ")) {
      // What came before was a return type.
      Name.clear();
    } else if (StringRef("<({").contains(Rest.front())) {
      StringRef List = Take(listLength(Rest));
      if (KeepsLists && List.size() <= MaxListLength)
        Name += List;
      else if (KeepsLists)
        Name += (List.take_front() + "..." + List.take_back()).str();
      if (List.front() == '(')
        skipQualifiers(Rest);
    } else {
      auto IsInWord = [](char C) { return isAlnum(C) || C == '_'; };
      Name += Take(std::max<size_t>(Rest.take_while(IsInWord).size(), 1));
    }
  }
  return Name;
}

/// A name without parameters is not that of a C++ function.
static std::string shortenIfFunction(StringRef Demangled, bool KeepsLists) {
  std::string Name =
      Demangled.contains('(') ? shorten(Demangled, KeepsLists) : "";
  return Name.empty() ? Demangled.str() : Name;
}

std::string fermata::shortName(StringRef Demangled) {
  return shortenIfFunction(Demangled, /*KeepsLists=*/true);
}

std::string fermata::bareName(StringRef Demangled) {
  return shortenIfFunction(Demangled, /*KeepsLists=*/false);
}
