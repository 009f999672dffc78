// The description of frames and coroutine calls that -fermata-report writes
// into an object file, and that `fermata report` reads back. docs/records.md
// specifies the format.

#ifndef FERMATA_REPORT_RECORD_H
#define FERMATA_REPORT_RECORD_H

#include "Model/CacheUse.h"
#include "Support/Range.h"
#include "llvm/Support/JSON.h"

namespace fermata {

/// Changes only when an older reader would misread a record.
inline constexpr unsigned RecordVersion = 1;

/// How a record spells each CacheUse.
inline constexpr llvm::StringLiteral CacheUseNames[] = {"impossible", "global",
                                                        "all", "used"};

/// The section that holds records. Each ends with a null byte, so they can
/// still be told apart after a linker has concatenated the sections.
inline constexpr llvm::StringLiteral RecordSection = ".fermata";

struct FieldRecord {
  std::string Name, Kind;
  uint64_t Line = 0, Offset = 0, Size = 0;
  /// The numbers of the suspends at which the field is live.
  Range Live{};
  /// Of a child, its coroutine.
  std::string Symbol{};

  bool operator==(const FieldRecord &) const = default;
};

struct SuspendRecord {
  uint64_t Line = 0;
  bool IsFinal = false;

  bool operator==(const SuspendRecord &) const = default;
};

struct CallRecord {
  std::string Callee, Symbol, File;
  uint64_t Line = 0;
  /// "frame", "stack", "recycled" or "heap".
  std::string Storage;
  std::string Reason{}, Advice{};
  /// Where the caller is no longer seen to own the frame, if that is known.
  std::string LostFile{};
  uint64_t LostLine = 0;
  /// That happens in the code of the callee's result type, so it would happen
  /// to any call.
  bool IsLostByType = false;
  bool IsCached = false;
  /// The callee is defined in another translation unit.
  bool IsBetweenFiles = false;
  /// How often it ran, if there is a profile.
  std::optional<uint64_t> Count{};

  bool isElided() const { return Storage == "frame" || Storage == "stack"; }
  bool operator==(const CallRecord &) const = default;
};

/// A function that calls coroutines.
struct FunctionRecord {
  std::string Name, Symbol, File;
  uint64_t Line = 0;
  /// For a symbol with local linkage, its translation unit. Otherwise empty.
  std::string Unit{};
  std::vector<CallRecord> Calls{};

  bool operator==(const FunctionRecord &) const = default;
};

struct CoroutineRecord : FunctionRecord {
  uint64_t FrameSize = 0, Alignment = 1;
  /// The coroutine finishes before its ramp returns, so its frame is on the
  /// stack and no call of it allocates.
  bool IsOnStack = false;
  /// Sorted by offset.
  std::vector<FieldRecord> Fields{};
  std::vector<SuspendRecord> Suspends{};
  /// The smaller frame sizes that this coroutine has in other translation
  /// units, largest first.
  std::vector<uint64_t> OtherSizes{};
  CacheUse Cache = CacheUse::Impossible;
  /// Why no call of it can be elided, if that is so.
  std::string Obstacle{};
  /// Without template arguments. Empty without debug information.
  std::string PromiseType{};
  /// It has a suspend besides its initial and final ones.
  bool Waits = true;
  /// It may be called through a pointer, as a virtual function is.
  bool IsAddressTaken = false;

  bool operator==(const CoroutineRecord &) const = default;
};

/// What a translation unit does with functions that it does not define. Only
/// the whole program shows which of them are coroutines. Most are not, so this
/// is kept small: symbols and files are indices into Strings.
struct References {
  struct Call {
    uint64_t Caller, CallerFile, CallerLine, IsCallerLocal;
    uint64_t Callee, File, Line;
    std::optional<uint64_t> Count;
  };
  std::vector<std::string> Strings;
  std::vector<Call> Calls;
  /// The functions whose addresses it takes.
  std::vector<uint64_t> Addresses;
};

struct Record {
  std::vector<CoroutineRecord> Coroutines;
  std::vector<FunctionRecord> Functions;
  /// What relative paths start from. Empty if that is unknown.
  std::string Directory{};
  /// False for the records of releases that left out calls between files.
  bool SeesOtherFiles = false;

  // Only in the record of one translation unit:
  std::string Unit{};
  References Outside{};
  /// A linker has made it, of code that has a record already.
  bool IsFromLink = false;

  // Only in a report:
  /// The files that it was made from.
  std::vector<std::string> Inputs{};
  /// Coroutines that have code but no record.
  std::vector<FunctionRecord> Unrecorded{};
  /// Inputs that have no symbol table, and so may hide more of those.
  std::vector<std::string> Stripped{};
  /// Other ways in which it may be partial, in words.
  std::vector<std::string> Gaps{};

  /// Adds the functions of \p Other, of all three kinds.
  void append(Record Other);
  /// Within one translation unit, moves the calls of each of Functions to the
  /// first with its symbol, or to the coroutine that it is or was split from.
  void gatherCalls();
  /// The coroutines, and then the other functions.
  std::vector<const FunctionRecord *> callers() const;
  std::vector<FunctionRecord *> callers();
};

/// Callbacks with which a caller of writeRecord() can add members to the JSON
/// object of each field, call, function and coroutine.
struct RecordExtension {
  llvm::function_ref<void(const FieldRecord &)> Field = nullptr;
  llvm::function_ref<void(const CallRecord &)> Call = nullptr;
  llvm::function_ref<void(const FunctionRecord &)> Function = nullptr;
  llvm::function_ref<void(const CoroutineRecord &)> Coroutine = nullptr;
};
/// JSON requires valid UTF-8, which paths and symbols need not be, so this
/// replaces invalid bytes.
llvm::json::Value jsonText(llvm::StringRef Text);
void writeRecord(llvm::json::OStream &Out, const Record &R,
                 RecordExtension Extend = {});
std::string recordText(const Record &R);

/// Parses and validates a record. It is an error if a field lies outside its
/// frame, or is live at a suspend that does not exist.
llvm::Expected<Record> parseRecord(llvm::StringRef Text);

/// Module-level assembly that puts \p R into RecordSection.
std::string recordAssembly(const Record &R);

/// Finds the output of recordAssembly() in \p Assembly, and returns the section
/// contents that an assembler would make of it. Bitcode files need this, since
/// they hold their records as module-level assembly.
llvm::Expected<std::string> assembleRecords(llvm::StringRef Assembly);

} // namespace fermata

#endif // FERMATA_REPORT_RECORD_H
