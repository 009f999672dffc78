// Actors keep their state whole under calls from many tasks, and may be re-entered.
// RUN: %same_as_swiftc

actor Account {
  private(set) var balance: Int
  init(_ start: Int) async { balance = await opening(start) }
  func add(_ amount: Int) { balance += amount }
  func send(_ amount: Int, to other: Account) async {
    balance -= amount
    await other.add(amount)
  }
  nonisolated func describe() async -> String { "balance \(await balance)" }
}
func opening(_ n: Int) async -> Int { n * 100 }
func double(_ account: isolated Account) { account.add(account.balance) }

func run() async {
  let a = await Account(1), b = await Account(2)
  for n in 0..<2000 { await a.send(n % 3, to: b) }
  let there = Task { for _ in 0..<20 { await a.send(2, to: b) } }
  let back = Task { for _ in 0..<20 { await b.send(5, to: a) } }
  _ = await (there.value, back.value)
  await double(a)
  print(await a.describe(), await b.describe())
}
await run()
