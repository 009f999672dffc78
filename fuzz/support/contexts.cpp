#include "contexts.h"
#include "heap.h"

#include <cstring>
#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

namespace {
constexpr u64 StackSize = 1 << 20;
/// No generated program reaches below this many bytes from the top.
constexpr u64 OverwrittenSize = 64 << 10;

u8 *const Stack =
    static_cast<u8 *>(mmap(nullptr, StackSize, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0));
void (*CurrentBody)(u64);
u64 CurrentArgument;

void callBody() { CurrentBody(CurrentArgument); }

void protectStack(int Access) {
  if (getHeapOptions().Revokes && mprotect(Stack, StackSize, Access))
    fail("mprotect failed on the stack of a fiber or thread");
}

void prepareStack(void (*Body)(u64), u64 Argument) {
  CurrentBody = Body;
  CurrentArgument = Argument;
  protectStack(PROT_READ | PROT_WRITE);
}

void discardStack() {
  ASAN_UNPOISON_MEMORY_REGION(Stack, StackSize);
  std::memset(Stack + StackSize - OverwrittenSize, 0x5A, OverwrittenSize);
  protectStack(PROT_NONE);
}
} // namespace

ucontext_t SchedulerContext, FiberContext;
bool IsFiberRunnable;

void runOnFiber(void (*Body)(u64), u64 Argument) noexcept {
  prepareStack(Body, Argument);
  getcontext(&FiberContext);
  FiberContext.uc_stack = {.ss_sp = Stack, .ss_size = StackSize};
  FiberContext.uc_link = &SchedulerContext;
  makecontext(&FiberContext, callBody, 0);
  do {
    IsFiberRunnable = false;
    swapcontext(&SchedulerContext, &FiberContext);
  } while (IsFiberRunnable && !shouldDiscard());
  discardStack();
}

void runOnThread(void (*Body)(u64), u64 Argument) noexcept {
  prepareStack(Body, Argument);
  auto StartThread = [](void *) -> void * {
    callBody();
    return nullptr;
  };
  pthread_attr_t Attributes;
  pthread_t Thread;
  // Joining at once keeps the trace deterministic.
  if (pthread_attr_init(&Attributes) ||
      pthread_attr_setstack(&Attributes, Stack, StackSize) ||
      pthread_create(&Thread, &Attributes, StartThread, nullptr) ||
      pthread_join(Thread, nullptr))
    fail("cannot create or join a thread");
  pthread_attr_destroy(&Attributes);
  discardStack();
}

void exitFiber() noexcept { setcontext(&SchedulerContext); }

void yieldFiber() noexcept {
  IsFiberRunnable = true;
  swapcontext(&FiberContext, &SchedulerContext);
}
