#include "Lower/Emit/TailCalls.h"
#include "Support/Host.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace fermata;

static bool isThumb1(const Triple &T) {
  return T.isThumb() &&
         is_contained({Triple::NoSubArch, Triple::ARMSubArch_v4t,
                       Triple::ARMSubArch_v5, Triple::ARMSubArch_v5te,
                       Triple::ARMSubArch_v6, Triple::ARMSubArch_v6k,
                       Triple::ARMSubArch_v6m},
                      T.getSubArch());
}

/// Such a function must run code of its own between its last call and its
/// return: to leave a realtime context, or to restore the state of SME.
static bool hasEpilogue(const Function &F) {
  return F.hasFnAttribute(Attribute::SanitizeRealtime) ||
         any_of(F.getAttributes().getFnAttrs(), [](Attribute A) {
           return A.isStringAttribute() &&
                  A.getKindAsString().starts_with("aarch64_");
         });
}

bool fermata::canGuaranteeTailCall(const Function &F) {
  Triple T = tripleOf(*F.getParent());
  bool IsKnown = T.str().empty() || T.isX86() || T.isAArch64() || T.isRISCV() ||
                 T.isARM() || (T.isThumb() && !isThumb1(T)) ||
                 T.isLoongArch() || T.isPPC() || T.isSystemZ() || T.isWasm() ||
                 T.isSPARC() || T.getArch() == Triple::m68k;
  return IsKnown && !hasEpilogue(F);
}
