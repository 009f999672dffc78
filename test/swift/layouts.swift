// Vectors, odd integers, enums and inline arrays keep their bits in a context.
// RUN: %same_as_swiftc

enum Shape { case none, flag(Bool), point(Float, Float), named(String), wide(Int128) }

@inline(never) func pause() async {}
@inline(never) func change<T>(_ value: inout T, _ body: (inout T) -> Void) async { body(&value) }
func vectors(_ n: Int) async -> Float {
  var wide = SIMD16<Float>(repeating: Float(n))
  let narrow = SIMD3<Float>(1, 2, Float(n))
  await change(&wide) { $0[3] += 1 }
  return wide.sum() + narrow.sum()
}
func phases(_ n: Int) async -> Int {
  var sum = 0
  do {
    var first = InlineArray<32, Int> { $0 + n }
    await change(&first) { $0[5] = 0 }
    sum += first[n % 32]
  }
  var second = InlineArray<64, Int16> { Int16($0) }
  await change(&second) { $0[n % 64] += 1 }
  return sum + Int(second[7])
}
func keep(_ shape: Shape, _ byte: UInt8?, _ half: Float16) async -> String {
  await pause()
  return "\(shape) \(byte ?? 0) \(half)"
}
func run() async {
  var sum = 0
  for n in 0..<1000 { sum += await Int(vectors(n)) + phases(n) }
  print(sum)
  for shape: Shape in [.none, .flag(true), .point(1, 2), .named("n"), .wide(1 << 100)] {
    print(await keep(shape, 7, 0.5))
  }
}
await run()
