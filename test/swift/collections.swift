// The library's algorithms and key paths call the program's accessors.
// RUN: %same_as_swiftc

struct Ring<Element>: MutableCollection, RandomAccessCollection {
  var storage: [Element]
  let shift: Int
  var startIndex: Int { 0 }
  var endIndex: Int { storage.count }
  subscript(n: Int) -> Element {
    _read { yield storage[(n + shift) % storage.count] }
    _modify { yield &storage[(n + shift) % storage.count] }
  }
}
struct Team { var scores = Ring(storage: [[1], [2], [3]], shift: 1) }

@inline(never) @_optimize(none)
func arrange<C: MutableCollection & RandomAccessCollection>(_ items: inout C)
where C.Element: Comparable {
  items.sort()
  items.reverse()
  items[items.startIndex..<items.index(items.startIndex, offsetBy: 3)].reverse()
}
var numbers = Ring(storage: (0..<300).map { $0 * 7919 % 1009 }, shift: 17)
arrange(&numbers)
var words = Ring(storage: ["pear", "fig", "apple", "quince"], shift: 3)
arrange(&words)
var team = Team()
for path in [\Team.scores[0], \Team.scores[2]] { team[keyPath: path].append(9) }
print(Array(numbers.prefix(5)), words.storage, team.scores.storage)
