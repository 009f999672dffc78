// Objects, closures and buffers that the optimizer moves to the stack live across suspends and yields.
// RUN: %same_as_swiftc

final class Sum { var total = 0 }
@inline(never) func pause(_ n: Int) async -> Int { n + 1 }
@inline(never) func apply(_ body: (Int) async -> Int) async -> Int { await body(1) + body(2) }
@inline(never) func applyNow(_ body: (Int) -> Int) async -> Int { body(await pause(3)) }

func promoted(_ n: Int) async -> Int {
  let sum = Sum()
  for k in [n, n + 1, n * 2, 7] { sum.total += await pause(k) }
  for word in ["a", "bb", "\(n)"] { sum.total += await pause(word.utf8.count) }
  return sum.total
}
func captured(_ n: Int) async -> Int {
  var a = n, b = (n, 2.5, "text")
  let first = await apply { a += $0; b.1 += 1; return await pause(a + b.0) }
  let second = await applyNow { a * $0 + Int(b.1) }
  return await withoutActuallyEscaping({ (k: Int) async in k + first }) { await $0(second) }
}
@_semantics("optimize.sil.specialize.generic.never")
func scratch<T: FixedWidthInteger>(_ seed: T, _ count: Int) async -> T {
  var result = seed
  for round in 1...3 {
    let part = withUnsafeTemporaryAllocation(of: T.self, capacity: count * round) { buffer in
      buffer.initialize(repeating: result)
      return buffer.reduce(0, &+)
    }
    result = part &+ T(truncatingIfNeeded: await pause(round))
  }
  return result
}
struct Row<each Cell> {
  var stored: (repeat each Cell)
  var cells: Row {
    @inline(never) _modify { var copy = self; yield &copy; self = copy }
    @inline(never) _read { let copy = Row(stored: (repeat each stored)); yield copy }
  }
  func describe() async -> [String] {
    var all: [String] = []
    for cell in repeat each cells.stored { all.append("\(cell) \(await pause(all.count))") }
    return all
  }
}
@inline(never) func change(_ cells: inout (Int, String, Double)) async { cells.0 = await pause(cells.0) }
func run() async {
  var sum = 0
  for n in 0..<500 { sum &+= await promoted(n) &+ captured(n) &+ Int(scratch(Int16(n), n % 40 + 1)) }
  var row = Row(stored: (1, "two", 3.0))
  await change(&row.cells.stored)
  print(sum, await row.describe())
}
await run()
