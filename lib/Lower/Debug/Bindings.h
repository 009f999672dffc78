// Works out where a debugger can find each source variable after a suspend, and
// for how long. This is an analysis: Variables.h writes the debug records.
//
// Variables of inlined functions are ignored. A coroutine is not inlined before
// it is split, so their scopes never contain a suspend.

#ifndef FERMATA_LOWER_DEBUG_BINDINGS_H
#define FERMATA_LOWER_DEBUG_BINDINGS_H

#include "Lower/Frame/FramePlan.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace fermata {

/// A location of a variable, or of a fragment of one, that is still valid after
/// a suspend because it depends only on constants and on the frame.
struct Binding {
  llvm::DILocalVariable *Variable;
  const llvm::DILocation *Where;
  /// The operands of a #dbg_value. The first is a constant or coro.begin.
  llvm::Value *Operand;
  llvm::DIExpression *Expression;
  /// The points at which the location is valid.
  Range Holds;

  /// The frame field that Expression reads, if any.
  const Field *Reads = nullptr;
  /// The field holds the variable as it is, so a debugger computes nothing.
  bool IsInPlace = false;
  /// The variable was declared to live in this memory (its "home"), so it needs
  /// no other location.
  bool IsHome = false;
  /// The field shares none of its bytes with another field.
  bool IsExclusive = false;
  /// Where it also is sure to give the value that the source has assigned.
  Range UpToDate = Range::always();
};

/// The #dbg_declare and #dbg_assign records that give \p Local as the address
/// of a variable.
llvm::SmallVector<llvm::DbgVariableRecord *>
findDeclarations(llvm::AllocaInst &Local);

/// The expression for a #dbg_value that is equivalent to \p Declaration: it
/// computes the declared address and dereferences it.
llvm::DIExpression *homeExpression(const llvm::DbgVariableRecord &Declaration);

/// The debug records of a function, by variable and in instruction order.
/// Variables of inlined functions are left out.
using VariableRecords =
    llvm::MapVector<llvm::DILocalVariable *,
                    llvm::SmallVector<llvm::DbgVariableRecord *>>;
VariableRecords findOwnRecords(llvm::Function &F);

/// The variable `__promise`, if \p Program has it.
llvm::DILocalVariable *findPromise(const llvm::DISubprogram &Program,
                                   const VariableRecords &Records);

/// Returns the bindings of the variables in \p Records: first the homes, then
/// the locations that come from records of values.
std::vector<Binding> findBindings(const Coroutine &C, const Liveness &Live,
                                  const FramePlan &Plan,
                                  const VariableRecords &Records);

} // namespace fermata

#endif // FERMATA_LOWER_DEBUG_BINDINGS_H
