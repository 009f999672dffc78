// Accessors keep little or much across their yield, in the buffer or on the heap.
// RUN: %same_as_swiftc

protocol Grid { subscript(x: Int, y: Int) -> Int { get set } }
struct Dense: Grid {
  var cells = [Int](repeating: 0, count: 64)
  subscript(x: Int, y: Int) -> Int {
    _read { yield cells[x * 8 + y] }
    _modify { yield &cells[x * 8 + y] }
  }
}
struct Audited: Grid {
  var dense = Dense(), hash = 0
  subscript(x: Int, y: Int) -> Int {
    get { dense[x, y] }
    _modify {
      let old = dense[x, y], left = dense[y, x], corner = dense[0, 0], isDiagonal = x == y
      var value = old
      yield &value
      hash = hash &* 31 &+ (value &- old) &+ left &+ corner &+ (isDiagonal ? 1 : 0)
      dense[x, y] = value
    }
  }
}
class Label { var text = "a" }
final class Loud: Label { override var text: String { didSet { print(oldValue, "->", text) } } }

@inline(never) func fill(_ grid: inout any Grid) {
  for n in 0..<3000 { grid[n % 8, n / 8 % 8] &+= n }
}
@inline(never) func extend(_ label: Label) { label.text += "b" }
for var grid: any Grid in [Dense(), Audited()] {
  fill(&grid)
  print(grid[3, 4], (grid as? Audited)?.hash ?? 0)
}
[Label(), Loud()].forEach(extend)
