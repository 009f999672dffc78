// Deep async recursion uses no stack, and each level keeps its own values.
// RUN: %same_as_swiftc

indirect enum Tree { case leaf(Int), node(Tree, Tree) }

func depth(_ n: Int) async -> Int { n == 0 ? 0 : await depth(n - 1) &* 3 &+ n }
func isEven(_ n: Int) async -> Bool { n == 0 ? true : await isOdd(n - 1) }
func isOdd(_ n: Int) async -> Bool { n == 0 ? false : await isEven(n - 1) }
func grow(_ n: Int) async -> Tree {
  n < 2 ? .leaf(n) : .node(await grow(n - 1), await grow(n - 2))
}
func sum(_ tree: Tree) async -> Int {
  switch tree {
  case .leaf(let n): return n
  case .node(let left, let right): return await sum(left) + sum(right)
  }
}
print(await depth(100_000), await isEven(10_001), await sum(grow(17)))
