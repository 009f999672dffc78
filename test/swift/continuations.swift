// A continuation resumes at once or later, with a value or an error.
// RUN: %same_as_swiftc

struct Late: Error { let n: Int }

actor Mailbox {
  var waiting: CheckedContinuation<[String], any Error>?
  func receive() async throws -> [String] {
    try await withCheckedThrowingContinuation { waiting = $0 }
  }
  func deliver(_ result: Result<[String], any Error>) async {
    while waiting == nil { await Task.yield() }
    waiting.take()?.resume(with: result)
  }
}
func atOnce(_ n: Int) async -> (Int, Double) {
  await withUnsafeContinuation { $0.resume(returning: (n + 1, Double(n))) }
}
func failing(_ n: Int) async throws -> Int {
  try await withUnsafeThrowingContinuation {
    if n % 3 == 0 { $0.resume(throwing: Late(n: n)) } else { $0.resume(returning: n) }
  }
}
func run() async {
  var sum = 0
  for n in 0..<3000 { sum += await atOnce(n).0 + ((try? await failing(n)) ?? -1) }
  print(sum)
  let box = Mailbox()
  for result: Result<[String], any Error> in [.success(["a", "b"]), .failure(Late(n: 1))] {
    Task { await box.deliver(result) }
    do { print(try await box.receive()) } catch { print(error) }
  }
}
await run()
