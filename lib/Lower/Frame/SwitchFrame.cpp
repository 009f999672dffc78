#include "Lower/Frame/SwitchFrame.h"
#include "Model/AllocatorAlignment.h"
#include "Model/Header.h"

using namespace llvm;
using namespace fermata;

FrameConstraints fermata::switchRules(const Coroutine &C, const Liveness &Live,
                                      const SwitchRequest &Request) {
  const DataLayout &DL = C.F.getDataLayout();
  Align Word = DL.getPointerABIAlignment(0);
  FrameConstraints Rules{{{Field::Header, headerSize(DL), Word}},
                         getAllocatorAlignment(*C.Id)};
  if (PromiseLayout Promise = getPromiseLayout(C.F); Promise.Size)
    Rules.Fields.push_back({Field::Promise, Promise.Size, Promise.Alignment,
                            promiseOffset(Promise.Alignment, DL)});
  uint64_t States = C.Suspends.size();
  uint64_t StateSize = States <= 1U << 8 ? 1 : States <= 1U << 16 ? 2 : 4;
  Rules.Fields.push_back({Field::State, StateSize, Align(StateSize)});
  if (Request.isPlaceable())
    Rules.Fields.push_back({Field::OnHeap, 1, Align(1)});
  if (Request.HasSpareWord)
    Rules.Fields.push_back({Field::Spare, DL.getPointerSize() + uint64_t{1},
                            Word, spareWordOffset(C.F)});
  // A front end that asks for the alignment honours it.
  Rules.RemembersAllocation = Request.Where != SwitchRequest::Stack &&
                              collect<CoroAlignInst>(C.F).empty();

  // An unwinding end enters the final state, though no edge says so.
  std::optional<unsigned> Final = findFinalState(C);
  if (Final && any_of(C.Resumed, [](BasicBlock *BB) {
        return endOf(BB) && endOf(BB)->isUnwind();
      })) {
    Point At = Live.Time.before(C.Suspends[*Final].Destroy->front());
    Rules.Pinned.append({At, At + 1});
  }
  return Rules;
}

bool fermata::needsRealignment(const Coroutine &C, const Liveness &Live) {
  Align Needed = getPromiseLayout(C.F).Alignment;
  for (AllocaInst *Local : make_first_range(Live.Objects))
    Needed = std::max(Needed, Local->getAlign());
  return Needed > getAllocatorAlignment(*C.Id);
}

uint64_t fermata::allocationSize(const Coroutine &C, const FramePlan &Plan) {
  if (!Plan.find(Field::Allocation))
    return alignTo(Plan.Size, Plan.Alignment);
  Align Given = getAllocatorAlignment(*C.Id);
  return alignTo(Plan.Size, Given) + slackFor(Plan.Alignment, Given);
}
