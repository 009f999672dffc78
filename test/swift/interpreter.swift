// An interpreter suspends inside patterns, conditions, labelled loops and interpolations.
// RUN: %same_as_swiftc -swift-version 6

enum Value { case number(Double), text(String), list([Value]), nothing }
indirect enum Node {
  case constant(Value), name(String), assign(String, Node), binary(Character, Node, Node)
  case block([Node]), loop(Node, Node), choose(Node, Node, Node?), attempt(Node, Node), stop
}
enum Signal: Error { case stop, unknown(String), mismatch(Value, Value) }

struct Machine {
  var names: [String: Value] = [:], steps = 0
  mutating func holds(_ node: Node) async throws(Signal) -> Bool {
    if case .number(let x) = try await run(node), x != 0 { true } else { false }
  }
  mutating func run(_ node: Node) async throws(Signal) -> Value {
    steps += 1
    switch node {
    case .constant(let value): return value
    case .name(let name):
      guard let value = names[name] else { throw .unknown(name) }
      return value
    case .assign(let name, let value): names[name] = try await run(value)
    case .binary(let sign, let left, let right):
      switch (sign, try await run(left), try await run(right)) {
      case ("+", .number(let a), .number(let b)): return .number(a + b)
      case ("<", .number(let a), .number(let b)): return .number(a < b ? 1 : 0)
      case ("+", .text(let a), _): return .text("\(a)\(try await run(right))\(steps)")
      case ("+", .list(let a), let b), ("^", let b, .list(let a)): return .list(a + [b])
      case (_, let a, let b): throw .mismatch(a, b)
      }
    case .block(let nodes): for node in nodes { _ = try await run(node) }
    case .loop(let condition, let body):
      rounds: while try await holds(condition) {
        do { _ = try await run(body) } catch {
          switch error { case .stop: break rounds; default: throw error }
        }
      }
    case .choose(let condition, let yes, let no):
      if try await holds(condition) { return try await run(yes) }
      if let no { return try await run(no) }
    case .attempt(let body, let handler):
      do { return try await run(body) } catch {
        names["error"] = .text("\(error)")
        return try await run(handler)
      }
    case .stop: throw .stop
    }
    return .nothing
  }
}
func number(_ x: Double) -> Node { .constant(.number(x)) }
func add(_ name: String, _ node: Node) -> Node { .assign(name, .binary("+", .name(name), node)) }
var machine = Machine(names: ["i": .number(0), "list": .list([]), "text": .text("")])
_ = try await { @MainActor in
  var own = machine
  defer { machine = own }
  return try await own.run(.loop(number(1), .block([
    add("i", number(1)),
    .choose(.binary("<", .name("i"), number(4)),
            .block([add("list", .name("i")), add("text", .name("i"))]),
            .attempt(add("i", .name("list")), .constant(.nothing))),
    .choose(.binary("<", number(300), .name("i")), .stop, nil)])))
}()
print(machine.names.sorted { $0.key < $1.key }, machine.steps)
