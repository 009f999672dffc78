// The one header of a program from algorithms/, which the fuzzer precompiles.
#ifndef FUZZ_ALGORITHMS_H
#define FUZZ_ALGORITHMS_H

#include "counted.h"
#include "unit.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// NOLINTNEXTLINE(misc-multiple-inheritance): InMemory is empty.
template <Style S> struct Routine : Unit<Routine<S>, GlobalHeap, S>, InMemory {
  using Unit<Routine, GlobalHeap, S>::Unit;
};
using LazyGenerator = Routine<Style{}>;
using EagerGenerator = Routine<Style{.Eager = true}>;
using LazyTask = Routine<Style{.Transfers = true}>;
using EagerTask = Routine<Style{.Eager = true, .Transfers = true}>;

/// The range is small, so that searches succeed and arithmetic cannot overflow.
template <class T> T makeElement(u64 Value) noexcept {
  return T(Value % (std::is_same_v<T, bool> ? 2 : 16));
}

/// Opaque, so that observing a range costs the optimizer no loop.
template <class T>
[[gnu::weak]] void mixElements(const T *First, u64 Count) noexcept {
  for (u64 Index = 0; Index < Count; ++Index)
    mix(u64(First[Index]));
}

inline bool isOdd(u64 Value) noexcept { return Value & 1; }

template <class T, int Count>
using Vector = T __attribute__((ext_vector_type(Count)));

using Number = std::variant<bool, u16, long double>;
using Token = std::variant<u8, std::array<u32, 3>, Counted>;

struct NumberHasher {
  u64 operator()(auto Value) const noexcept { return u64(Value); }
};

struct TokenHasher {
  u64 operator()(u8 Value) const noexcept { return Value; }
  u64 operator()(const std::array<u32, 3> &Words) const noexcept {
    return u64(Words[0]) + Words[2];
  }
  u64 operator()(const Counted &Object) const noexcept { return Object.Value; }
};

/// Never called. Moves the slowest instantiations into the precompiled header.
inline u64 instantiateTemplates(Number &AnyNumber, Token &AnyToken) {
  AnyNumber = Number(u16());
  AnyNumber = u16();
  AnyNumber = true;
  AnyNumber = 1.0L;
  Token Local = u8();
  Local.emplace<Counted>(u64());
  Local.emplace<u8>(u8());
  Local = std::array<u32, 3>();
  std::string Text(1, 'a');
  Text = Text.substr(1) + std::to_string(u64());
  u32 Parsed = 0;
  std::from_chars(Text.data(), Text.data(), Parsed);
  return std::visit(TokenHasher(), AnyToken) +
         std::visit(NumberHasher(), AnyNumber) + LazyGenerator().value() +
         EagerGenerator().value() + LazyTask().value() + EagerTask().value();
}

#endif
