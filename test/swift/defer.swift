// Deferred blocks and deinitializers run once, in order, on each way out.
// RUN: %same_as_swiftc

struct Stop: Error {}
final class Log { var hash = 0; func add(_ n: Int) { hash = hash &* 33 &+ n } }
struct Guard: ~Copyable {
  let log: Log, id: Int
  borrowing func touch() async { log.add(await pause(id)) }
  consuming func finish() async { log.add(await pause(-id)) }
  deinit { log.add(id * 100) }
}
@inline(never) func pause(_ n: Int) async -> Int { n }

func leave(by way: Int, _ log: Log) async throws -> Int {
  let outer = Guard(log: log, id: 1)
  defer { log.add(2) }
  for round in 0..<3 {
    let inner = Guard(log: log, id: 3 + round)
    defer { log.add(round) }
    await inner.touch()
    if way == round { continue }
    if way == round + 3 { break }
    if way == round + 6 { throw Stop() }
    if way == round + 9 { return await pause(way) }
    await inner.finish()
  }
  await outer.touch()
  return 0
}
func run() async {
  let log = Log()
  for n in 0..<1300 { log.add((try? await leave(by: n % 13, log)) ?? -1) }
  print(log.hash)
}
await run()
