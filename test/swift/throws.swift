// Errors cross suspends, and each handler sees the values from before the throw.
// RUN: %same_as_swiftc

enum Failure: Error { case small(Int), large(String, [Int]) }

@inline(never) func check(_ n: Int) async throws -> Int {
  if n % 7 == 3 { throw Failure.small(n) }
  if n % 500 == 499 { await Task.yield(); throw Failure.large("n=\(n)", [n, n + 1]) }
  return n * 2
}
@inline(never) func checkNow(_ n: Int) throws -> Int {
  if n % 11 == 0 { throw Failure.small(-n) }
  return n + 1
}
func both(_ n: Int) async throws -> Int {
  let first = try checkNow(n)
  do { return try await check(first) + checkNow(first) } catch Failure.small(let code) {
    return try await check(abs(code) + 1)
  }
}
func run() async {
  var sum = 0, failures = 0
  for n in 0..<3000 {
    do { sum += try await both(n) } catch Failure.large(let text, let list) {
      print(text, list, (try? await check(n)) ?? -1)
    } catch { failures += 1 }
  }
  print(sum, failures)
}
await run()
