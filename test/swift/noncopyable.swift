// Noncopyable values and spans are lent across suspends.
// RUN: %same_as_swiftc

struct Box<Value: ~Copyable>: ~Copyable {
  let address = UnsafeMutablePointer<Value>.allocate(capacity: 1)
  init(_ value: consuming Value) { address.initialize(to: value) }
  deinit { address.deinitialize(count: 1); address.deallocate() }
  var value: Value {
    @inline(never) _read { yield address.pointee }
    @inline(never) nonmutating _modify { yield &address.pointee }
  }
}
struct Ticket: ~Copyable {
  var id: Int, marks: InlineArray<5, Int> = [1, 2, 3, 4, 5]
  deinit { print("ticket", id, marks[2]) }
}
protocol Holder: ~Copyable { var ticket: Ticket { get set } }
struct Wallet: Holder, ~Copyable {
  var inner: Box<Box<Ticket>>
  var ticket: Ticket {
    _read { yield inner.value.value }
    _modify { yield &inner.value.value }
  }
}
enum Slot: ~Copyable { case empty, full(Ticket) }
struct Torn: Error {}

@inline(never) func inspect(_ ticket: borrowing Ticket) async -> Int { ticket.id + ticket.marks[2] }
@inline(never) func punch(_ ticket: inout Ticket, _ n: Int) async throws {
  ticket.marks[n % 5] += n
  if n % 4 == 0 { throw Torn() }
}
@_semantics("optimize.sil.specialize.generic.never")
func visit(_ holder: inout some Holder & ~Copyable) async -> Int {
  var sum = 0
  for n in 0..<500 {
    try? await punch(&holder.ticket, n)
    sum += await inspect(holder.ticket)
  }
  return sum
}
@inline(never) func add(_ span: Span<Int>) async -> Int {
  var sum = 0
  for n in span.indices { await Task.yield(); sum += span[n] }
  return sum
}
func empty(_ slot: consuming Slot) async -> Int {
  switch consume slot {
  case .empty: return 0
  case .full(let ticket): return await inspect(ticket)
  }
}
func run() async {
  var wallet = Wallet(inner: Box(Box(Ticket(id: 1))))
  print(await visit(&wallet))
  let numbers: InlineArray<4, Int> = [4, 5, 6, 7]
  print(await add(numbers.span))
  let total = await empty(.full(Ticket(id: 2))) + empty(.empty)
  print(total)
}
await run()
