// Values of unknown size, and packs of them, live across suspends.
// RUN: %same_as_swiftc

struct Triple<T> { var first, second, third: T }

@inline(never) @_optimize(none) func echo<T>(_ value: T) async -> T { value }
@_semantics("optimize.sil.specialize.generic.never")
func rotate<T>(_ triple: Triple<T>, times: Int) async -> Triple<T> {
  var triple = triple
  for _ in 0..<times {
    let saved = await echo(triple.first)
    triple = Triple(first: await echo(triple.second), second: triple.third, third: saved)
  }
  return triple
}
func echoAll<each T>(_ values: repeat each T) async -> (repeat each T) {
  (repeat await echo(each values))
}
func open(_ value: some Equatable) async -> Bool { await echo(value) == value }

func run() async {
  print(await rotate(Triple(first: 1, second: 2, third: 3 as UInt8), times: 1000))
  print(await rotate(Triple(first: ("a", 1.5), second: ("b", 2.5), third: ("c", 3)), times: 500))
  print(await echoAll(1, "two", [3.0], ()))
  for value: any Equatable in [1, "x", Double.nan, [1, 2]] { print(await open(value)) }
}
await run()
