// Async code uses Foundation's resilient types, whose sizes only the runtime knows, and Dispatch.
// RUN: %same_as_swiftc

import Foundation

struct Record: Codable { var id: Int, when: Date, link: URL, amount: Decimal, bytes: Data }

func onQueue<T: Sendable>(_ work: @escaping @Sendable () throws -> T) async throws -> T {
  try await withCheckedThrowingContinuation { done in
    DispatchQueue.global().async { done.resume(with: Result(catching: work)) }
  }
}
func stamp(_ record: inout Record) async {
  let before = record.when
  await Task.yield()
  record.when = before.addingTimeInterval(60)
  record.bytes[0] &+= 1
}
func roundTrip(_ record: Record) async throws -> Record {
  let text = try await onQueue { try JSONEncoder().encode(record) }
  return try await onQueue { try JSONDecoder().decode(Record.self, from: text) }
}
var records = (0..<3).map {
  Record(id: $0, when: Date(timeIntervalSince1970: 0), link: URL(fileURLWithPath: "/a/\($0)"),
         amount: Decimal($0) / 8, bytes: Data([UInt8($0), 7]))
}
for n in records.indices {
  await stamp(&records[n])
  let copy = try await roundTrip(records[n])
  print(copy.id, copy.when.timeIntervalSince1970, copy.link.path, copy.amount, Array(copy.bytes))
}
do { _ = try await onQueue { try JSONDecoder().decode(Int.self, from: Data()) } } catch {
  print(type(of: error))
}
