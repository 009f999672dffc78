// Async closures capture, escape, and pass through reabstraction thunks.
// RUN: %same_as_swiftc

func compose<A, B, C>(_ f: @escaping (A) async -> B, _ g: @escaping (B) async -> C)
  -> (A) async -> C
{
  { await g(f($0)) }
}
func counter(from start: Int) -> () async -> Int {
  var count = start
  return { count += 1; return count }
}
func twice(_ value: @autoclosure () async throws -> Int) async rethrows -> Int {
  try await value() + value()
}
struct Scaler {
  let factor: Int
  func scale(_ n: Int) async -> Int { n &* factor }
}
func run() async {
  let next = counter(from: 10)
  let synchronous: (Int) -> Int = { $0 ^ 5 }
  let stages: [(Int) async -> Int] = [
    Scaler(factor: 3).scale, synchronous, { await $0 &+ next() },
    compose({ (n: Int) in (n, Double(n % 7)) }, { $0.0 &+ Int($0.1) }),
  ]
  var value = 1
  for _ in 0..<2000 { for stage in stages { value = await stage(value) } }
  print(value, await twice(await next()))
}
await run()
