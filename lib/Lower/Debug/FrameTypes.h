// Builds the debug-info types that describe a frame, so that a debugger can
// show a suspended coroutine given only its handle.

#ifndef FERMATA_LOWER_DEBUG_FRAMETYPES_H
#define FERMATA_LOWER_DEBUG_FRAMETYPES_H

#include "Lower/Debug/Bindings.h"

namespace fermata {

/// The qualified name of the class \p Type, as in `lib::task::promise_type`.
std::string nameWithoutArguments(llvm::DIType *Type);

/// What the source calls a variable or a fragment of one, as in `point.x`.
struct SourcePart {
  std::string Name;
  /// Null if the fragment does not match a member of the variable's type.
  llvm::DIType *Type;
};
SourcePart findSourcePart(const llvm::DILocalVariable &Variable,
                          const llvm::DIExpression &Expression);

/// Locals share bytes, so a local may be in the frame only at some suspends. It
/// is then described as a DWARF variant with the state as the discriminant, so
/// that a debugger does not show it while its bytes hold something else.
struct FrameTypes {
  /// `<symbol>.coro_frame_ty`, as in clang's guide to debugging coroutines.
  llvm::DIType *Whole;
  /// A pointer to `<symbol>.coro_live_ty`, a view of the frame that has the
  /// state and the locals that are live in that state, and nothing else.
  llvm::DIType *LiveLocals;
  /// A pointer to `__coro_table_<symbol>`, which has plain members that
  /// overlap, and says in their names what each is and when. Unlike variants
  /// and labels, lldb can read it, and it outlasts the folding of equal
  /// functions. docs/debugging.md lists the rows.
  llvm::DIType *Table;
};

/// For the switch ABI. \p Promise may be null.
FrameTypes createFrameTypes(const Coroutine &C, const Liveness &Live,
                            const FramePlan &Plan,
                            llvm::ArrayRef<Binding> Bindings,
                            llvm::DIType *Promise);

} // namespace fermata

#endif // FERMATA_LOWER_DEBUG_FRAMETYPES_H
