// Tail calls between functions with different amounts of arguments on the stack.
// RUN: %same_as_swiftc

struct Big: Error { var a = 1, b = 2.0, c: Float = 3, d: UInt8 = 4 }
protocol Mixer {
  func mix<A: BinaryInteger, B: Collection, C: Hashable & CustomStringConvertible>(
    _ a: A, _ b: B, _ c: C, _ s: String, _ t: Substring) async throws(Big) -> (Int, Double, Float, Int8)
}
@inline(never) func none() async {}
@inline(never) func floats(_ a: Double, _ b: Double, _ c: Float, _ d: Double, _ e: Double, _ f: Float,
                           _ g: Double, _ h: Double, _ i: Double, _ j: Float) async -> Double {
  if a > 50 { await none() }
  return a + b * Double(c) + d - e + Double(f) + g + h * i + Double(j)
}
@inline(never) func vectors(_ a: SIMD4<Float>, _ b: SIMD8<Int32>, _ c: SIMD2<Double>, _ d: Int128,
                            _ e: Float80) async -> (SIMD4<Float>, SIMD2<Double>, Float80) {
  await none()
  return (a + Float(b.wrappedSum()), c * Double(d), e + 1)
}
@inline(never) func words(_ a: Int, _ b: Int8, _ c: Bool, _ d: Int?, _ e: String, _ f: UInt16,
                          _ g: (Int, Int32), _ h: inout Int) async -> Int {
  if a % 5 == 0 { return a }
  h += e.utf8.count + g.0 + Int(g.1)
  return await words(a - 1, b &+ 1, !c, c ? nil : a, e, f &+ 3, (g.0 + 1, g.1), &h) + (d ?? Int(b)) + Int(f)
}
class Plain: Mixer {
  func mix<A: BinaryInteger, B: Collection, C: Hashable & CustomStringConvertible>(
    _ a: A, _ b: B, _ c: C, _ s: String, _ t: Substring) async throws(Big) -> (Int, Double, Float, Int8) {
    if a % 7 == 0 { throw Big(a: Int(a)) }
    var h = b.count
    let n = await words(Int(a), 1, true, nil, s + t + c.description, 9, (1, 2), &h)
    return (n + h, await floats(Double(a), 2, 3, 4, 5, 6, 7, 8, 9, 10), 1.5, -3)
  }
}
func run(_ mixer: any Mixer) async {
  var sum = 0.0
  let curried = mixer.mix as (Int, [Int], String, String, Substring) async throws -> (Int, Double, Float, Int8)
  for n in 0..<300 {
    do {
      let (a, b, c, d) = try await curried(n, [n, 1], "c", "string", "sub")
      sum += Double(a) + b + Double(c) + Double(d)
    } catch let big as Big { sum -= Double(big.a) + big.b + Double(big.c) + Double(big.d) } catch {}
  }
  print(sum, await vectors([1, 2, 3, 4], SIMD8(repeating: 2), [0.5, 1.5], 1 << 70, 2.5))
}
await run(Plain())
