// A line splitter and a tokenizer, both generators, feeding an expression
// evaluator.
// small-size: 2
#include <string>

#include "bench.hpp"
#include "generator.hpp"

struct token {
  enum { number, name, symbol } kind;
  std::string_view text;
  u64 value;
};

generator<std::string_view> lines(std::string_view text) {
  for (std::size_t end; (end = text.find('\n')) != text.npos;
       text.remove_prefix(end + 1))
    co_yield text.substr(0, end);
}

generator<token> tokenize(std::string_view line) {
  auto in_range = [&](std::size_t i, char low, char high) {
    return i < line.size() && line[i] >= low && line[i] <= high;
  };
  for (std::size_t i = 0; i < line.size();) {
    std::size_t start = i;
    if (line[i] == ' ') {
      ++i;
    } else if (in_range(i, '0', '9')) {
      u64 value = 0;
      while (in_range(i, '0', '9'))
        value = value * 10 + (line[i++] - '0');
      co_yield {token::number, line.substr(start, i - start), value};
    } else if (in_range(i, 'a', 'z')) {
      while (in_range(i, 'a', 'z'))
        ++i;
      co_yield {token::name, line.substr(start, i - start), 0};
    } else {
      co_yield {token::symbol, line.substr(i++, 1), 0};
    }
  }
}

OUT_OF_LINE u64 evaluate(std::string_view line) {
  u64 sum = 0, product = 1;
  for (const token &next : tokenize(line)) {
    if (next.kind == token::number)
      product *= next.value;
    else if (next.kind == token::name)
      product *= hash_bytes(next.text);
    else if (next.text == "+")
      sum += std::exchange(product, 1);
  }
  return sum + product;
}

int main(int argc, char **argv) {
  u64 passes = size_argument(argc, argv, 2500), checksum = 0;
  std::string text;
  for (u64 i = 0; i < 2000; ++i) {
    for (u64 term = 0; term <= i % 5; ++term)
      text += std::to_string(mix(i, term) % 9999) +
              (term % 2 ? " * width + " : "*x+");
    text += "1\n";
  }
  for (u64 pass = 0; pass < passes; ++pass)
    for (std::string_view line : lines(text))
      checksum = mix(checksum, evaluate(line));
  return report(checksum);
}
