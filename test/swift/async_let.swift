// Children of `async let` live in their parent's context, awaited or not.
// RUN: %same_as_swiftc

struct Refused: Error {}

func fibonacci(_ n: Int) async -> Int {
  if n < 2 { return n }
  if n < 14 { return await fibonacci(n - 1) + fibonacci(n - 2) }
  async let left = fibonacci(n - 1)
  async let right = fibonacci(n - 2)
  return await left + right
}
func word(_ n: Int) async throws -> String {
  if n < 0 { throw Refused() }
  return String(repeating: "ab", count: n)
}
func sentence(_ n: Int) async throws -> String {
  var text = ""
  do {
    async let first = word(2)
    async let second = word(n)
    text += try await second + first
  }
  async let _ = word(-1)
  async let (number, last) = (fibonacci(5), word(1))
  return try await text + "\(number)" + last
}
print(await fibonacci(20), try await sentence(10), (try? await sentence(-1)) ?? "refused")
