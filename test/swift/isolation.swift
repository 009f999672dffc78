// Isolation travels as a value: task executors, immediate tasks and isolated deinitializers.
// RUN: %same_as_swiftc -swift-version 6 -enable-upcoming-feature NonisolatedNonsendingByDefault

import Dispatch
import Synchronization

let log = Mutex<[String]>([])
nonisolated func note(_ text: String) { log.withLock { $0.append(text) } }

final class Pool: TaskExecutor {
  let queue = DispatchQueue(label: "pool")
  func enqueue(_ job: consuming ExecutorJob) {
    let job = UnownedJob(job)
    queue.async { job.runSynchronously(on: self.asUnownedTaskExecutor()) }
  }
}
actor Counter {
  var count = 0
  func next() -> Int { count += 1; return count }
  func handler() -> @isolated(any) @Sendable () async -> Int { { await self.next() } }
  isolated deinit { count = 0 }
}
func retry<T, E>(_ times: Int, isolation: isolated (any Actor)? = #isolation,
                 _ body: (Int) async throws(E) -> sending T) async throws(E) -> sending T {
  for n in 1..<times { if let value = try? await body(n) { return value } }
  return try await body(times)
}
@concurrent func elsewhere(_ pool: Pool) async -> Int {
  dispatchPrecondition(condition: .onQueue(pool.queue))
  return 5
}
struct Early: Error {}

let counter = Counter(), pool = Pool(), handler = await counter.handler()
for _ in 0..<100 { _ = await handler() }
print(try await retry(9) { n throws(Early) in if n < 4 { throw Early() } else { [await counter.next()] } })
print(await withTaskExecutorPreference(pool) { await elsewhere(pool) + counter.next() })
let task = Task.immediate { note("started"); await Task.yield(); note("resumed") }
note("returned")
await task.value
print(log.withLock { $0 })
