// Task locals nest across suspends, and children inherit them.
// RUN: %same_as_swiftc

enum Trace {
  @TaskLocal static var depth = 0
  @TaskLocal static var path: [String] = []
}
struct Bottom: Error { let depth: Int }

func descend(_ levels: Int) async throws -> Int {
  if levels == 0 {
    if Trace.depth % 4 == 0 { throw Bottom(depth: Trace.depth) }
    return Trace.depth
  }
  return try await Trace.$depth.withValue(Trace.depth + 1) {
    try await descend(levels - 1) + Trace.depth
  }
}
func run() async {
  var sum = 0
  for n in 0..<200 { sum += (try? await descend(n % 9)) ?? -1 }
  print(sum, Trace.depth)
  await Trace.$path.withValue(["outer"]) {
    async let child = Trace.$path.withValue(Trace.path + ["child"]) { Trace.path }
    print(await child, await Task { Trace.path }.value, await Task.detached { Trace.path }.value)
  }
}
await run()
