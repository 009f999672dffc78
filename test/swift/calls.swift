// Async calls pass and return values in each kind of register, and in memory.
// RUN: %same_as_swiftc

struct Wide { var a, b, c, d, e, f: Int; var x: Double; var name: String }

@inline(never) func step(_ n: Int) async -> Int { n &* 31 &+ 7 }
@inline(never) func mixed(_ n: Int8, _ x: Float) async -> (Bool, Double, UInt16, Float) {
  (n > 0, Double(x) / 2, UInt16(truncatingIfNeeded: await step(Int(n))), x + 1)
}
@inline(never) func widen(_ w: Wide) async -> Wide {
  Wide(a: await step(w.b), b: await step(w.c), c: w.d, d: w.e, e: w.f, f: w.a, x: w.x + 1,
       name: w.name)
}
@inline(never) func many(_ a: Int, _ b: Int, _ c: Int, _ d: Int, _ e: Int, _ f: Int, _ g: Int,
                         _ h: Int, _ i: Int, _ x: Double) async -> Int {
  let first = await step(a &+ i)
  return await step(first &+ b &+ c &+ d) &+ e &+ f &+ g &+ h &+ Int(x)
}
func run() async {
  var wide = Wide(a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, x: 0.5, name: "wide")
  var sum = 0
  for n in 0..<5000 {
    wide = await widen(wide)
    sum &+= await many(n, 2, 3, 4, 5, 6, 7, 8, sum, wide.x)
  }
  print(wide, sum, await mixed(-3, 2.5))
}
await run()
