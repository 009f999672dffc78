// The runtime knows where weak references lie, so they must not move while a task is suspended.
// RUN: %same_as_swiftc

import Observation

struct Invalid: Error {}
class Resource {
  let name: String
  lazy var history = [name]
  init?(_ name: String) async throws {
    self.name = name
    await Task.yield()
    if name.isEmpty { return nil }
    if name == "bad" { throw Invalid() }
  }
  deinit { print("closed '\(name)'") }
}
final class Cached: Resource {
  let size: Int
  init?(_ name: String, size: () async -> Int) async throws {
    self.size = await size()
    try await super.init(name)
    history.append("\(await size())")
  }
}
struct Watcher { weak var target: Resource?; var seen = 0; unowned let owner: Model }
@Observable final class Model { var counts = [0, 0]; var title = "" }

@inline(never) func look(_ watcher: inout Watcher) async {
  await Task.yield()
  watcher.seen += watcher.target?.history.count ?? 100
}
@inline(never) func raise(_ n: inout Int) async { await Task.yield(); n += 1 }
func run() async {
  let model = Model()
  for name in ["a", "", "bad"] {
    var strong: Resource? = try? await Cached(name) { name.count }
    var watcher = Watcher(target: strong, owner: model)
    await look(&watcher)
    withExtendedLifetime(strong) {}
    strong = nil
    await look(&watcher)
    withObservationTracking { _ = model.counts } onChange: { print("changed") }
    await raise(&watcher.owner.counts[1])
    print(watcher.seen, model.counts)
  }
}
await run()
