// Reads JSON one value at a time. llvm::json::parse() builds a tree of the
// whole text, which takes up to 80 times its size.

#ifndef FERMATA_REPORT_JSONREADER_H
#define FERMATA_REPORT_JSONREADER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace fermata {

/// After a failure, nothing more is read, and finish() returns the failure.
class JSONReader {
public:
  explicit JSONReader(llvm::StringRef Text) : Text(Text), Rest(Text) {}

  void read(std::string &Out);
  void read(uint64_t &Out);
  void read(bool &Out);
  void read(std::optional<uint64_t> &Out);

  /// \p Element must read one value.
  void array(llvm::function_ref<void()> Element);

  /// \p Member may read the value; if it does not, the value is skipped. It is
  /// a failure if one of the keys in \p Required is missing.
  void object(llvm::ArrayRef<llvm::StringLiteral> Required,
              llvm::function_ref<void(llvm::StringRef Key)> Member);

  /// Fails at the current position unless \p Holds.
  void require(bool Holds, const llvm::Twine &Otherwise);

  /// Also fails if anything follows the value that has been read.
  llvm::Error finish();

private:
  bool consume(llvm::StringRef Token);
  void expect(llvm::StringRef Token);
  void sequence(llvm::StringRef Open, llvm::StringRef Close,
                llvm::function_ref<void()> Element);
  void skip();

  llvm::StringRef Text, Rest;
  unsigned Depth = 0;
  std::optional<std::string> Failure;
};

} // namespace fermata

#endif // FERMATA_REPORT_JSONREADER_H
