#include "Report/JSONReader.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace fermata;

/// Keeps a damaged file from overflowing the stack.
static constexpr unsigned MaxNesting = 64;

void JSONReader::require(bool Holds, const Twine &Otherwise) {
  if (Holds || Failure)
    return;
  StringRef Before = Text.drop_back(Rest.size());
  Failure = formatv("{0}, at line {1}, column {2}", Otherwise.str(),
                    Before.count('\n') + 1, Before.size() - Before.rfind('\n'));
  Rest = Rest.take_back(0);
}

bool JSONReader::consume(StringRef Token) {
  while (!Rest.empty() && isSpace(Rest.front()))
    Rest = Rest.drop_front();
  return Rest.consume_front(Token);
}

void JSONReader::expect(StringRef Token) {
  if (!consume(Token))
    require(false, Rest.empty() ? "it ends early" : "expected '" + Token + "'");
}

void JSONReader::read(std::string &Out) {
  expect("\"");
  size_t End = Rest.find('"');
  bool IsPlain = !Rest.take_front(End).contains('\\');
  if (!IsPlain)
    for (End = 0; End < Rest.size() && Rest[End] != '"'; ++End)
      End += Rest[End] == '\\';
  require(End < Rest.size(), "it ends within a string");
  if (Failure)
    return;
  if (IsPlain) {
    Out = Rest.take_front(End);
  } else if (Expected<json::Value> Unescaped =
                 json::parse(StringRef(Rest.data() - 1, End + 2))) {
    Out = Unescaped->getAsString().value_or("");
  } else {
    consumeError(Unescaped.takeError());
    return require(false, "invalid string");
  }
  Rest = Rest.drop_front(End + 1);
}

void JSONReader::read(uint64_t &Out) {
  consume("");
  require(!Rest.consumeInteger(10, Out), "expected a natural number");
}

void JSONReader::read(bool &Out) {
  Out = consume("true");
  require(Out || consume("false"), "expected true or false");
}

void JSONReader::read(std::optional<uint64_t> &Out) {
  if (!consume("null"))
    read(Out.emplace());
}

// NOLINTBEGIN(misc-no-recursion): MaxNesting bounds it.

void JSONReader::sequence(StringRef Open, StringRef Close,
                          function_ref<void()> Element) {
  expect(Open);
  require(++Depth <= MaxNesting, "nested too deeply");
  if (!Failure && !consume(Close)) {
    do
      Element();
    while (consume(","));
    expect(Close);
  }
  --Depth;
}

void JSONReader::array(function_ref<void()> Element) {
  sequence("[", "]", Element);
}

void JSONReader::object(ArrayRef<StringLiteral> Required,
                        function_ref<void(StringRef)> Member) {
  SmallBitVector Missing(Required.size(), true);
  std::string Key;
  sequence("{", "}", [&] {
    read(Key);
    expect(":");
    if (const auto *Found = find(Required, Key); Found != Required.end())
      Missing.reset(Found - Required.begin());
    size_t Unread = Rest.size();
    Member(Key);
    if (Rest.size() == Unread)
      skip();
  });
  if (Missing.any())
    require(false, "\"" + Required[Missing.find_first()] + "\" is missing");
}

void JSONReader::skip() {
  consume("");
  if (Rest.starts_with("{"))
    return object({}, [](StringRef) {});
  if (Rest.starts_with("["))
    return array([&] { skip(); });
  if (std::string Unused; Rest.starts_with("\""))
    return read(Unused);
  if (consume("null") || consume("true") || consume("false"))
    return;
  StringRef Number = Rest.take_while(
      [](char C) { return isDigit(C) || StringRef("+-.eE").contains(C); });
  Rest = Rest.drop_front(Number.size());
  require(!Number.empty(), "expected a value");
}

// NOLINTEND(misc-no-recursion)

Error JSONReader::finish() {
  consume("");
  require(Rest.empty(), "text follows the end");
  return Failure ? createStringError(*Failure) : Error::success();
}
