#include "Optimize/Cache/ThreadSlot.h"
#include "Support/Host.h"

using namespace llvm;
using namespace fermata;

/// The slot is no global of the IR, which -femulated-tls would replace.
static constexpr StringLiteral Definition = R"llvm(
define %word @define_slot(ptr %initial_value) alwaysinline {
  call void asm sideeffect "
      .pushsection .tdata.{{slot}},\22awTG\22,%progbits,{{slot}},comdat
      .weak {{slot}}
      .hidden {{slot}}
      .p2align 3
      {{slot}}: .quad ${0:c}
      .popsection", "{{symbol_constraint}}"(ptr %initial_value) nounwind
  %offset = call %word @compute_slot_offset()
  ret %word %offset
}
)llvm";

/// In a shared library, `@dtpoff` is an offset in the library's block, and so
/// not negative. In an executable, the linker relaxes it to the negative offset
/// from %fs. The instructions are bytes, since IR does not tell which syntax an
/// external assembler will expect.
static constexpr StringLiteral X86 = R"llvm(
define %word @compute_slot_offset() alwaysinline {
  ; movq $slot@dtpoff, %rcx
  %offset = call %word asm ".byte 0x48, 0xc7, 0xc1; .long {{slot}}@dtpoff",
      "={rcx}"() nounwind
  %is_relaxed = icmp slt %word %offset, 0
  %result = select i1 %is_relaxed, %word %offset, %word 0
  ret %word %result
}

define ptr @load_slot(%word %offset) alwaysinline {
  ; movq %fs:slot@dtpoff, %rcx
  %value = call ptr asm sideeffect
      ".byte 0x64, 0x48, 0x8b, 0x0c, 0x25; .long {{slot}}@dtpoff",
      "={rcx}"() nounwind
  ret ptr %value
}

define void @store_slot(%word %offset, ptr %value) alwaysinline {
  %slot = inttoptr %word %offset to ptr addrspace(257)
  store volatile ptr %value, ptr addrspace(257) %slot
  ret void
}
)llvm";

/// In an executable, the linker relaxes the TLS descriptor sequence to a
/// constant in x0, and so removes the load of x1.
static constexpr StringLiteral AArch64 = R"llvm(
define %word @compute_slot_offset() alwaysinline {
  %registers = call { %word, ptr } asm sideeffect "
      mov x1, xzr
      adrp x0, :tlsdesc:{{slot}}
      ldr x1, [x0, :tlsdesc_lo12:{{slot}}]
      add x0, x0, :tlsdesc_lo12:{{slot}}
      .tlsdesccall {{slot}}
      blr x1", "={x0},={x1},~{lr},~{cc},~{memory}"() nounwind
  %offset = extractvalue { %word, ptr } %registers, 0
  %resolver = extractvalue { %word, ptr } %registers, 1
  %is_relaxed = icmp eq ptr %resolver, null
  %result = select i1 %is_relaxed, %word %offset, %word 0
  ret %word %result
}

define ptr @get_slot_address(%word %offset) alwaysinline {
  %thread = call ptr asm sideeffect "mrs $0, TPIDR_EL0", "=r"() nounwind
  %slot = getelementptr i8, ptr %thread, %word %offset
  ret ptr %slot
}

define ptr @load_slot(%word %offset) alwaysinline {
  %slot = call ptr @get_slot_address(%word %offset)
  %value = load ptr, ptr %slot
  ret ptr %value
}

define void @store_slot(%word %offset, ptr %value) alwaysinline {
  %slot = call ptr @get_slot_address(%word %offset)
  store ptr %value, ptr %slot
  ret void
}
)llvm";

static constexpr StringLiteral NoSlot = R"llvm(
define %word @define_slot(ptr %initial_value) alwaysinline { ret %word 0 }
define ptr @load_slot(%word %offset) alwaysinline { unreachable }
define void @store_slot(%word %offset, ptr %value) alwaysinline { unreachable }
)llvm";

bool fermata::hasThreadSlot(const Module &M) {
  Triple T = tripleOf(M);
  return (T.isX86() || T.isAArch64()) && !T.isAndroid() &&
         !T.hasDefaultEmulatedTLS() && M.getDataLayout().getPointerSize() == 8;
}

std::string fermata::getThreadSlotIR(const Module &M) {
  if (!hasThreadSlot(M))
    return NoSlot.str();
  return (Definition + (tripleOf(M).isX86() ? X86 : AArch64)).str();
}
