// Code returns to the main actor, or to a global actor, after each suspend.
// RUN: %same_as_swiftc -parse-as-library

@globalActor actor Storage { static let shared = Storage() }
@Storage var stored: [Int] = []
@Storage func store(_ n: Int) -> Int { Storage.assertIsolated(); stored.append(n); return stored.count }

@MainActor final class Model {
  var total = 0
  func local(_ n: Int) async -> Int { total &+ n }
  func refresh(_ n: Int) async {
    let count = await store(n)
    MainActor.preconditionIsolated()
    total += count * n
  }
}
nonisolated(nonsending) func onCaller(_ n: Int) async -> Int {
  MainActor.preconditionIsolated()
  return n + 1
}
@main struct Program {
  static func main() async {
    let model = Model()
    for n in 0..<10 { await model.refresh(n) }
    for n in 0..<5000 { model.total = await onCaller(model.local(n)) }
    print(await Task.detached { await MainActor.run { model.total } }.value)
  }
}
