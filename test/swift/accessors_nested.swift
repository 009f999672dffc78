// Generic accessors yield from inside one another, with values of unknown size.
// RUN: %same_as_swiftc

@propertyWrapper struct Copied<Value> {
  var stored: Value
  var writes = 0
  init(wrappedValue: Value) { stored = wrappedValue }
  var wrappedValue: Value {
    @inline(never) @_semantics("optimize.sil.specialize.generic.never") _read {
      let copy = stored
      yield copy
    }
    @inline(never) @_semantics("optimize.sil.specialize.generic.never") _modify {
      var copy = stored
      yield &copy
      stored = copy
      writes += 1
    }
  }
}
struct Table<Key: Hashable, Value> {
  @Copied var rows: [Key: Value] = [:]
  let blank: Value
  var writes: Int { _rows.writes }
  subscript(key: Key) -> Value {
    _read { yield rows[key, default: blank] }
    _modify { let blank = blank; yield &rows[key, default: blank] }
  }
}
var tables = Table<String, Table<Int, (Int, [Double])>>(blank: Table(blank: (0, [0.5])))
for n in 0..<300 {
  tables[n % 2 == 0 ? "even" : "odd"][n % 3].0 += n
  tables["odd"][1].1[0] += 1
}
print(tables["even"][2], tables["odd"][1], tables.writes, tables["odd"].writes)
