// The library's algorithms drive an async sequence of the program's.
// RUN: %same_as_swiftc

struct TooFar: Error {}
struct Count: AsyncSequence, AsyncIteratorProtocol {
  var current = 0
  let end: Int
  mutating func next() async throws -> Int? {
    if current > 5000 { throw TooFar() }
    current += 1
    return current <= end ? current : nil
  }
  func makeAsyncIterator() -> Count { self }
}
func collect<S: AsyncSequence>(_ sequence: S) async rethrows -> [S.Element] {
  var all: [S.Element] = []
  for try await element in sequence { all.append(element) }
  return all
}
func run() async throws {
  print(try await Count(end: 1000).map { $0 * $0 }.filter { $0 % 3 == 1 }.reduce(0, +))
  print(try await collect(Count(end: 4).flatMap { Count(end: $0) }.dropFirst(2).map { "\($0)" }))
  print(try await Count(end: 9000).contains { $0 < 0 })
}
do { try await run() } catch { print(error) }
