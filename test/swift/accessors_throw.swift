// A throw leaves accessors by their unwind path, innermost first.
// RUN: %same_as_swiftc

struct Rejected: Error {}
nonisolated(unsafe) var trace = 0
func note(_ n: Int) { trace = trace &* 7 &+ n }

final class Cell<Value> {
  var stored: Value
  let id: Int
  init(_ value: Value, id: Int) { stored = value; self.id = id }
  var value: Value {
    @inline(never) _read { defer { note(-id) }; yield stored }
    @inline(never) _modify {
      var draft = stored
      defer { stored = draft; note(id) }
      yield &draft
      note(id * 10)
    }
  }
}
struct Pair { var cell: Cell<[Int]>; var count = 0 }
extension Array where Element == Int {
  @inline(never) mutating func bump(_ n: Int) throws {
    self[0] += n
    if n % 3 == 0 { throw Rejected() }
  }
}
let outer = Cell(Pair(cell: Cell([0], id: 1)), id: 2)
var rejected = 0
for n in 0..<2000 {
  do { try outer.value.cell.value.bump(n) } catch { rejected += 1 }
  outer.value.count += 1
}
print(outer.value.cell.value, outer.value.count, rejected, trace)
