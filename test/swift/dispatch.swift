// Async methods are called through vtables, witness tables and existentials.
// RUN: %same_as_swiftc

protocol Source {
  associatedtype Value
  var value: Value { get async throws }
  subscript(n: Int) -> Int { get async }
  static func make() async -> Self
}
extension Source { subscript(n: Int) -> Int { get async { n + 1 } } }
struct Plain: Source {
  var value: String { "plain" }
  static func make() -> Plain { Plain() }
}
class Base: Source {
  required init() async {}
  var value: Int { get async throws { await self[1] } }
  subscript(n: Int) -> Int { get async { await scale(n) } }
  func scale(_ n: Int) async -> Int { n &* 2 }
  static func make() async -> Self { await Self() }
}
final class Derived: Base {
  override func scale(_ n: Int) async -> Int { await super.scale(n) &+ super.scale(3) }
}
func run() async throws {
  let sources: [any Source] = await [Plain.make(), Base.make(), Derived.make()]
  var n = 1
  for _ in 0..<2000 { for source in sources { n = await source[n] % 1_000_003 } }
  print(n)
  for source in sources { print(try await source.value) }
}
try await run()
