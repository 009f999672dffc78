// The program's own executor runs each partial function as a job.
// RUN: %same_as_swiftc

import Synchronization

final class Counting: SerialExecutor {
  let jobs = Atomic(0)
  func enqueue(_ job: consuming ExecutorJob) {
    jobs.add(1, ordering: .relaxed)
    job.runSynchronously(on: asUnownedSerialExecutor())
  }
}
actor Worker {
  let executor: Counting
  var done = 0
  init(_ executor: Counting) { self.executor = executor }
  nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }
  func add(_ n: Int) async -> Int { done += n; return done }
  func work(_ rounds: Int) async -> Int {
    var sum = 0
    for n in 0..<rounds { sum &+= await add(n) }
    return sum
  }
}
let executor = Counting()
let worker = Worker(executor)
for rounds in [10, 1000, 5000] { print(await worker.work(rounds)) }
print(executor.jobs.load(ordering: .relaxed) >= 3)
