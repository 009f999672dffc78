// The library's task groups call the program's closures, and return to them.
// RUN: %same_as_swiftc

struct Odd: Error { let n: Int }

@inline(never) func square(_ n: Int) async -> Int { n * n }
func squares(upTo n: Int) async -> Int {
  var sum = 0
  for k in 0..<n { sum += await square(k) }
  return sum
}
let sums = await withTaskGroup(of: (Int, Int).self) { group in
  for n in 0..<8 { group.addTask { (n, await squares(upTo: n * 500)) } }
  var all: [Int: Int] = [:]
  for await (n, sum) in group { all[n] = sum }
  return all.sorted { $0.key < $1.key }.map(\.value)
}
print(sums)
do {
  try await withThrowingTaskGroup(of: Int.self) { group in
    for n in [2, 4, 5, 6] { group.addTask { if n % 2 == 1 { throw Odd(n: n) }; return n } }
    while try await group.next() != nil {}
  }
} catch { print(error) }
await withDiscardingTaskGroup { group in group.addTask { print(await square(9)) } }
