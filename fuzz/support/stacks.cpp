#include "stacks.h"
#include "runtime.h"

#include <exception>
#include <sys/mman.h>
#include <ucontext.h>

namespace {
constexpr u64 StackSize = 1 << 20;
/// So many dead stacks stay mapped, which keeps their addresses from reuse.
constexpr int MaxRetired = 256;
/// Also fits the stacks of nested calls, which retire without a new allocation.
constexpr int QueueCapacity = 1 << 16;

struct Call {
  void (*Callee)(void *);
  void *Argument;
  std::exception_ptr Thrown;
};

Call *Starting;
struct {
  void *Stacks[QueueCapacity];
  int First, Count;
} Retired;

void start() {
  Call &Mine = *Starting;
  try {
    Mine.Callee(Mine.Argument);
  } catch (...) {
    Mine.Thrown = std::current_exception();
  }
}

/// Reuses the oldest retired stack if possible, which saves its page faults.
void *allocateStack() {
  if (Retired.Count < MaxRetired)
    return mmap(nullptr, StackSize, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  void *Stack = Retired.Stacks[Retired.First];
  Retired.First = (Retired.First + 1) % QueueCapacity;
  --Retired.Count;
  return mprotect(Stack, StackSize, PROT_READ | PROT_WRITE) ? MAP_FAILED
                                                            : Stack;
}

void retire(void *Stack) {
  if (Retired.Count == QueueCapacity || mprotect(Stack, StackSize, PROT_NONE))
    fail("cannot revoke a stack");
  Retired.Stacks[(Retired.First + Retired.Count++) % QueueCapacity] = Stack;
}
} // namespace

void callOnFreshStack(void (*Callee)(void *), void *Argument) {
  void *Stack = allocateStack();
  ucontext_t Outer, Inner;
  if (Stack == MAP_FAILED || getcontext(&Inner))
    fail("cannot make a stack");
  Inner.uc_stack = {.ss_sp = Stack, .ss_size = StackSize};
  Inner.uc_link = &Outer;
  makecontext(&Inner, start, 0);
  Call Mine = {Callee, Argument, nullptr};
  Starting = &Mine;
  swapcontext(&Outer, &Inner);
  retire(Stack);
  if (Mine.Thrown)
    std::rethrow_exception(Mine.Thrown);
}
