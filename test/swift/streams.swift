// AsyncStream buffers, unfolds, finishes and fails.
// RUN: %same_as_swiftc

struct Broken: Error {}

func run() async {
  let buffered = AsyncStream<(Int, String)> { stream in
    for n in 0..<1000 { stream.yield((n, "item")) }
    stream.finish()
  }
  var sum = 0
  for await (n, text) in buffered { sum += n + text.utf8.count }
  print(sum)

  nonisolated(unsafe) var state = 27
  let collatz = AsyncStream<Int> {
    if state == 1 { return nil }
    state = state % 2 == 0 ? state / 2 : 3 * state + 1
    return state
  }
  print(await collatz.max() ?? 0)

  let (failing, feed) = AsyncThrowingStream.makeStream(of: Double.self)
  Task { feed.yield(1.5); await Task.yield(); feed.yield(2.5); feed.finish(throwing: Broken()) }
  do { for try await x in failing { print(x) } } catch { print(error) }
}
await run()
