// How a function moves pointers, as a list of inclusion constraints. The list
// refers to no instruction, so it still describes the body of a coroutine after
// the split has merged its locals into one array of bytes.
//
// A variable represents a set of values: zero, unknown non-zero values, and
// addresses in the objects that the list defines. A constraint applies only if
// its guard variable is not empty, which models the reachability of a block.

#ifndef FERMATA_MODEL_POINTERFLOW_H
#define FERMATA_MODEL_POINTERFLOW_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/ValueHandle.h"
#include <limits>
#include <memory>
#include <vector>

namespace fermata {

struct PointerFlow {
  using Variable = uint32_t;
  /// Variables with a fixed value. Opaque is the union of Zero and NonZero.
  enum : Variable { Empty, Zero, NonZero, Opaque, FirstVariable };

  /// An offset or a size that is not a constant.
  static constexpr int32_t Unbounded = std::numeric_limits<int32_t>::max();

  enum Kind : uint8_t {
    // These define an object, which has the index Target, and add its address
    // to Target.
    /// Memory outside any frame.
    Object,
    /// A local of this coroutine that is in scope at a suspend point.
    SuspendedLocal,
    /// The same, of a coroutine that this function calls.
    CalleeLocal,
    /// The header and the promise of a coroutine.
    Frame,

    Copy,       ///< Target = Source
    Offset,     ///< Target = Source + Bytes, within one object
    Difference, ///< Target = Source - Other
    Equal,      ///< Target = Source == Other
    IfZero,     ///< Target is NonZero if Source may be zero.
    IfNonZero,  ///< Target is NonZero if Source may be non-zero.
    Load,       ///< Target = the Bytes bytes at Source
    Store,      ///< The Bytes bytes at Target = Source
    CopyMemory, ///< The Bytes bytes at Target = those at Source
    HeaderCall, ///< Resumes or destroys the coroutine Source.
    Retain,     ///< The coroutine Target can use Source when it is resumed.
    Escape,     ///< Unknown code receives Source.
  };

  struct Constraint {
    Kind Operation;
    Variable Guard, Target, Source = Empty, Other = Empty;
    int32_t Bytes = 0;
  };

  /// A call that has two models: the body of Callee under BodyGuard, and an
  /// unknown function under OpaqueGuard. The solver enables one of the two.
  struct Call {
    llvm::WeakVH Callee;
    llvm::SmallVector<Variable, 4> Arguments;
    Variable Guard, BodyGuard, OpaqueGuard;
  };

  std::vector<Constraint> Constraints;
  std::vector<Call> Calls;
  /// The ramp functions whose constraints are included.
  llvm::SmallVector<llvm::WeakVH, 0> Ramps;

  /// The caller defines EntryGuard and the parameters, and reads Result.
  enum : Variable { EntryGuard = FirstVariable, Result, FirstParameter };
  Variable VariableCount = FirstParameter;

  Variable createVariable() { return VariableCount++; }
};

/// Encodes \p Flow as integers, with the body as the model of every call.
std::vector<int64_t> serializeFlow(const PointerFlow &Flow);

/// Returns null if \p Words is not the encoding of a function that has
/// \p ParameterCount parameters.
std::unique_ptr<PointerFlow> deserializeFlow(llvm::ArrayRef<int64_t> Words,
                                             size_t ParameterCount);

} // namespace fermata

#endif // FERMATA_MODEL_POINTERFLOW_H
