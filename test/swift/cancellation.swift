// A cancelled task runs its handler, wakes from sleep, and unwinds.
// RUN: %same_as_swiftc

@inline(never) func work(_ n: Int) async throws -> Int {
  try Task.checkCancellation()
  if n == 4000 { withUnsafeCurrentTask { $0?.cancel() } }
  return n
}
let counting = Task.detached { () -> Int in
  var sum = 0
  do { for n in 0... { sum += try await work(n) } } catch { print(type(of: error)) }
  return sum
}
print(await counting.value)

let (started, start) = AsyncStream.makeStream(of: Void.self)
let sleeper = Task.detached {
  defer { print("left, cancelled:", Task.isCancelled) }
  try await withTaskCancellationHandler {
    start.finish()
    try await Task.sleep(for: .seconds(1000))
  } onCancel: { start.finish() }
}
for await _ in started {}
sleeper.cancel()
print(await sleeper.result)
