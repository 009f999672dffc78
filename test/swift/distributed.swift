// The runtime decodes the arguments of a distributed method, and calls it through an accessor thunk.
// RUN: %same_as_swiftc

import Distributed

struct Refusal: Error { let n: Int }
final class Wire: DistributedTargetInvocationEncoder, DistributedTargetInvocationDecoder,
  DistributedTargetInvocationResultHandler
{
  typealias SerializationRequirement = Codable
  var values: [Any] = [], types: [Any.Type] = [], result: Result<Any, any Error> = .success(())
  func recordGenericSubstitution<T>(_ type: T.Type) { types.append(type) }
  func recordArgument<V: Codable>(_ argument: RemoteCallArgument<V>) throws {
    values.append(argument.value)
  }
  func recordErrorType<E: Error>(_: E.Type) {}
  func recordReturnType<R: Codable>(_: R.Type) throws {}
  func doneRecording() {}
  func decodeGenericSubstitutions() -> [Any.Type] { types }
  func decodeNextArgument<V: Codable>() throws -> V { values.removeFirst() as! V }
  func decodeErrorType() -> Any.Type? { nil }
  func decodeReturnType() -> Any.Type? { nil }
  func onReturn<V: Codable>(value: V) async throws { result = .success(value) }
  func onReturnVoid() async {}
  func onThrow<E: Error>(error: E) async { result = .failure(error) }
}
final class Loopback: DistributedActorSystem, @unchecked Sendable {
  typealias SerializationRequirement = Codable
  typealias ResultHandler = Wire
  typealias InvocationDecoder = Wire
  var served: (any DistributedActor)?
  func resolve<A: DistributedActor>(id: Int, as: A.Type) -> A? where A.ID == Int { nil }
  func assignID<A: DistributedActor>(_: A.Type) -> Int where A.ID == Int { 1 }
  func actorReady<A: DistributedActor>(_ actor: A) where A.ID == Int { served = actor }
  func resignID(_: Int) {}
  func makeInvocationEncoder() -> Wire { Wire() }
  func serve(_ target: RemoteCallTarget, _ wire: inout Wire) async throws -> Any {
    try await executeDistributedTarget(
      on: served!, target: target, invocationDecoder: &wire, handler: wire)
    return try wire.result.get()
  }
  func remoteCall<A: DistributedActor, E: Error, R: Codable>(
    on: A, target: RemoteCallTarget, invocation: inout Wire, throwing: E.Type, returning: R.Type
  ) async throws -> R where A.ID == Int { try await serve(target, &invocation) as! R }
  func remoteCallVoid<A: DistributedActor, E: Error>(
    on: A, target: RemoteCallTarget, invocation: inout Wire, throwing: E.Type
  ) async throws where A.ID == Int { _ = try await serve(target, &invocation) }
}
distributed actor Ledger {
  typealias ActorSystem = Loopback
  var entries: [String] = []
  distributed var count: Int { entries.count }
  distributed func add(_ name: String, _ n: Int, _ x: Double) async throws {
    if n % 7 == 6 { throw Refusal(n: n) }
    entries.append("\(name) \(n) \(x)")
  }
  distributed func pair<T: Codable & Sendable>(_ value: T) -> [T] { [value, value] }
}
let system = Loopback(), local = Ledger(actorSystem: system)
let remote = try Ledger.resolve(id: local.id, using: system)
for n in 0..<15 { do { try await remote.add("entry", n, 0.5) } catch { print(error) } }
print(try await remote.count, try await remote.pair("x"), try await remote.pair(2.5))
