// An accessor stays open across a suspend, with its buffer in the context.
// RUN: %same_as_swiftc

struct Overflow: Error {}
class Store {
  var items = ["a": [1], "b": [2]]
  var closed = 0
  subscript(key: String) -> [Int] {
    get { items[key] ?? [] }
    @inline(never) _modify {
      var list = items.removeValue(forKey: key) ?? []
      defer { items[key] = list; closed += 1 }
      yield &list
    }
  }
  var total = 0 { willSet { closed += 2 } }
}
final class Substore: Store {}

@inline(never) func grow(_ n: inout Int, by step: Int) async throws {
  if step % 400 == 0 { await Task.yield() }
  n += step
  if step % 9 == 0 { throw Overflow() }
}
@inline(never) func run(_ store: Store) async {
  var counts: [Int: Int] = [:]
  for step in 0..<1000 {
    try? await grow(&store[step % 2 == 0 ? "a" : "b"][0], by: step)
    try? await grow(&store.total, by: step + 1)
    try? await grow(&counts[step % 3, default: 0], by: step + 2)
  }
  print(store["a"], store["b"], store.total, store.closed, counts.sorted { $0.key < $1.key })
}
await run(Substore())
