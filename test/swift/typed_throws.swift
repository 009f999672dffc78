// Typed errors travel in registers or in memory, and through generic code.
// RUN: %same_as_swiftc

struct Small: Error { let code: Int8 }
struct Large: Error { let a, b, c, d, e: Int; let text: String }

@inline(never) func small(_ n: Int) async throws(Small) -> Double {
  if n % 5 == 0 { throw Small(code: Int8(n % 100)) }
  return Double(n) / 4
}
@inline(never) func large(_ n: Int) async throws(Large) -> (Int, Int) {
  do { return (Int(try await small(n)), n) } catch {
    throw Large(a: n, b: 2, c: 3, d: 4, e: Int(error.code), text: "large")
  }
}
func capture<T, E: Error>(_ body: () async throws(E) -> T) async -> Result<T, E> {
  do { return .success(try await body()) } catch { return .failure(error) }
}
func run() async {
  var sum = 0
  for n in 0..<3000 {
    switch await capture({ () async throws(Large) in try await large(n) }) {
    case .success(let (quarter, whole)): sum += quarter + whole
    case .failure(let error): sum -= error.a + error.e
    }
  }
  print(sum, await capture { 1 })
  do { _ = try await large(15) as (Int, Int) } catch { print(error) }
}
await run()
