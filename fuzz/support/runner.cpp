// Loads a generated program and runs it under each schedule. Loading is much
// cheaper than linking every program against the C++ library.
#include "heap.h"
#include "runtime.h"
#include "stacks.h"
#include "threads.h"

#include <algorithm>
#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>

namespace {
constexpr int Capacity = 1 << 16, MaxEvents = 1 << 20, Never = -1;
constexpr int InputSeeds = 3, MaxVariants = 32, EventsPerSweep = 4000;
enum RunnerTag { Uncaught = -1, Poked = -2, Resumed = -3, Ended = -4 };

struct Schedule {
  int Seed, CutAt = Never, ThrowAt = Never, ShortAt = Never;
};

struct Orphan {
  void *Frame;
  bool NeedsStart;
};

/// Everything that starts afresh with each run.
struct Run {
  Schedule Plan;
  u64 Random;
  int Events, Cuts, Throws, Allocations, LiveErrors, Births;
  int FirstWaiter, FirstOrphan, NumOrphans, NumWatched;
  std::jmp_buf *OwnerExit;
} Now;

HeapOptions Options;
/// Each run gets so many new threads, whose caches of frames end with it.
int NumThreads;
/// The lowest address of the stack at any event.
u64 DeepestStack = ~0ul;

Orphan Orphans[Capacity];
u64 *Watched[Capacity];
bool Alive[Capacity];

/// Elision changes which allocation fails, so such a run only checks itself.
bool isSilent() { return Now.Plan.ShortAt != Never; }

int claimSlot(int &Count) {
  // Half is left for the inline awaiters, which do not check.
  if (Count >= Capacity / 2)
    fail("a table of the runner is full");
  return Count++;
}

template <class Action> void traceErrors(Action Act) {
  try {
    Act();
  } catch (const Error &E) {
    trace(Uncaught, E.Code);
  }
}

[[gnu::noinline]] void callDeep(void (*Callee)(void *), void *Argument) {
  void *Padding = __builtin_alloca(16 + input() % 32 * 16);
  asm volatile("" : : "r"(Padding) : "memory");
  scribbleStack();
  changeThread();
  if (Options.Revokes)
    callOnFreshStack(Callee, Argument);
  else
    Callee(Argument);
  scribbleStack();
}

void destroyFrame(void *Frame) {
  std::coroutine_handle<>::from_address(Frame).destroy();
}
void resumeFrame(void *Frame) {
  std::coroutine_handle<>::from_address(Frame).resume();
}

void callOwner(void *Owner) {
  std::jmp_buf Exit;
  Now.OwnerExit = &Exit;
  if (!setjmp(Exit))
    reinterpret_cast<void (*)(u64)>(Owner)(input());
}

void callEntry(void *Entry) {
  traceErrors([=] {
    EventLoop Loop;
    callDeep([](void *F) { reinterpret_cast<void (*)()>(F)(); }, Entry);
  });
}

Run run(void *Entry, Schedule Plan) {
  Now = {.Plan = Plan, .Random = u64(Plan.Seed)};
  if (!isSilent())
    std::printf("run seed=%d cut=%d throw=%d\n", Plan.Seed, Plan.CutAt,
                Plan.ThrowAt);
  Checksum = Global = NumWaiters = 0;
  openHeap(Options);
  runOnThreads(NumThreads, callEntry, Entry);
  trace(Ended, Global);
  closeHeap();
  if (Now.LiveErrors)
    fail("an exception leaked or died twice");
  if (std::any_of(Watched, Watched + Now.NumWatched, [](u64 *W) { return W; }))
    fail("a watcher was not destroyed");
  if (std::count(Alive, Alive + Now.Births, true))
    fail("an object was not destroyed");
  std::fflush(stdout);
  return Now;
}

/// Cuts and throws at every chance, or at evenly spread ones in a long program.
Run sweep(void *Entry, int Seed) {
  Run Plain = run(Entry, {.Seed = Seed});
  int Limit = std::clamp(EventsPerSweep / Plain.Events, 2, MaxVariants);
  for (int I = 0, N = std::min(Plain.Cuts, Limit); I < N; ++I)
    run(Entry, {.Seed = Seed, .CutAt = I * Plain.Cuts / N});
  for (int I = 0, N = std::min(Plain.Throws, Limit); I < N; ++I)
    run(Entry, {.Seed = Seed, .ThrowAt = I * Plain.Throws / N});
  return Plain;
}

/// Runs each input to its end, and prints what that took in the last line.
void printCosts(void *Entry) {
  for (int Seed = 1; Seed <= InputSeeds; ++Seed)
    run(Entry, {.Seed = Seed});
  std::printf("%lu %lu %lu\n", heapUse().Allocations, heapUse().PeakBytes,
              reinterpret_cast<u64>(__builtin_frame_address(0)) - DeepestStack);
}
} // namespace

u64 Checksum, Global;
Waiter Waiters[Capacity];
int NumWaiters;

Error::Error(u64 Code) noexcept : Code(Code) { ++Now.LiveErrors; }
Error::Error(const Error &Other) noexcept : Error(Other.Code) {}
Error::~Error() { --Now.LiveErrors; }

EventLoop::EventLoop() noexcept
    : OuterWaiters(Now.FirstWaiter), OuterOrphans(Now.FirstOrphan) {
  Now.FirstWaiter = NumWaiters;
  Now.FirstOrphan = Now.NumOrphans;
}

EventLoop::~EventLoop() {
  // An orphan can leave more orphans, so the bound is read afresh.
  for (int I = Now.FirstOrphan; I < Now.NumOrphans; ++I) {
    traceErrors([=] {
      if (Orphans[I].NeedsStart)
        resumeDeep(Orphans[I].Frame);
      while (step())
        ;
    });
    if (Orphans[I].Frame)
      callDeep(destroyFrame, Orphans[I].Frame);
    Orphans[I] = {};
  }
  Now.FirstWaiter = OuterWaiters;
  Now.FirstOrphan = OuterOrphans;
}

void trace(int Tag, u64 Value) noexcept {
  if (++Now.Events > MaxEvents)
    fail("too many events");
  DeepestStack =
      std::min(DeepestStack, reinterpret_cast<u64>(__builtin_frame_address(0)));
  if (!isSilent())
    std::printf("%d %lx %lx\n", Tag, Value, Checksum);
}

void fail(const char *Why) noexcept {
  std::fflush(stdout);
  std::fprintf(stderr, "runner: %s\n", Why);
  std::_Exit(1);
}

u64 input() noexcept {
  Now.Random = Now.Random * 6364136223846793005ul + 1442695040888963407ul;
  return Now.Random ^ Now.Random >> 33;
}

u64 risky(int Tag) {
  if (Now.Throws++ == Now.Plan.ThrowAt)
    throw Error(Tag);
  return input();
}

bool cut() noexcept {
  changeThread();
  return Now.Cuts++ == Now.Plan.CutAt;
}

bool shouldDiscard() noexcept {
  if (Now.Cuts++ != Now.Plan.CutAt)
    return false;
  allowLeaks();
  return true;
}

int enqueue(void *Frame, u64 *Result) noexcept {
  int Slot = claimSlot(NumWaiters);
  Waiters[Slot] = {Frame, Result};
  return Slot;
}

bool step() {
  int Count = NumWaiters - Now.FirstWaiter;
  u64 Start = input() % Capacity;
  for (int I = 0; I < Count; ++I) {
    Waiter &Slot = Waiters[Now.FirstWaiter + (Start + I) % Count];
    if (!Slot.Frame)
      continue;
    if (cut())
      return false;
    Waiter Next = Slot;
    Slot = {};
    trace(Resumed, &Slot - Waiters);
    if (Next.Result)
      *Next.Result = input();
    poke();
    resumeDeep(Next.Frame);
    return true;
  }
  return false;
}

void resumeDeep(void *Frame) { callDeep(resumeFrame, Frame); }

[[gnu::noinline]] void scribbleStack() noexcept {
  u8 Dead[4096];
  std::memset(Dead, 0xC7, sizeof Dead);
  asm volatile("" : : "r"(Dead) : "memory");
}

int adopt(void *Frame, bool NeedsStart) noexcept {
  int Key = claimSlot(Now.NumOrphans);
  Orphans[Key] = {Frame, NeedsStart};
  return Key;
}

void disown(int Key) noexcept { Orphans[Key] = {}; }

void runOwner(void (*Owner)(u64)) noexcept {
  traceErrors([=] { callDeep(callOwner, reinterpret_cast<void *>(Owner)); });
  trace(Ended, Global);
}

void leaveOwner() noexcept { std::longjmp(*Now.OwnerExit, 1); }

void fillOrJump(u64 *Array, int Size, std::jmp_buf Target) noexcept {
  std::generate_n(Array, Size, input);
  if (input() % 2)
    std::longjmp(Target, 1);
}

u64 noteBirth() noexcept {
  int Key = claimSlot(Now.Births);
  Alive[Key] = true;
  return Key;
}

void noteDeath(u64 Key) noexcept {
  if (Key >= u64(Now.Births) || !Alive[Key])
    fail("an object died twice, or was never born");
  Alive[Key] = false;
}

bool memoryIsShort() noexcept { return Now.Allocations++ == Now.Plan.ShortAt; }

void inspect(const void *) {}
void *launder(void *Address) noexcept { return Address; }

void checkAligned(const void *Address, u64 Alignment) noexcept {
  if (reinterpret_cast<u64>(Address) % Alignment)
    fail("misaligned object");
}

int watch(u64 *Word) noexcept {
  int Key = claimSlot(Now.NumWatched);
  Watched[Key] = Word;
  return Key;
}

void unwatch(int Key) noexcept { Watched[Key] = nullptr; }

void poke() noexcept {
  for (int I = 0; I < Now.NumWatched; ++I)
    if (Watched[I])
      trace(Poked, (*Watched[I])++);
}

int main(int Argc, char **Argv) {
  bool Measures = false;
  for (int I = 2; I < Argc; ++I) {
    Measures |= !std::strcmp(Argv[I], "--costs");
    Options.Generous |= !std::strcmp(Argv[I], "--align-blocks");
    Options.Revokes |= !std::strcmp(Argv[I], "--revoke");
    NumThreads += !std::strcmp(Argv[I], "--thread");
  }
  if (Argc != 2 + Options.Generous + Options.Revokes + Measures + NumThreads ||
      NumThreads > 2)
    fail("usage: runner PROGRAM.so|- [--align-blocks] [--thread [--thread]] "
         "[--revoke | --costs]");
  // A dash stands for a program that is linked into the runner.
  void *Program =
      dlopen(std::strcmp(Argv[1], "-") ? Argv[1] : nullptr, RTLD_NOW);
  void *Entry = Program ? dlsym(Program, "entry") : nullptr;
  if (!Entry)
    fail(dlerror());
  if (Measures) {
    printCosts(Entry);
    return 0;
  }
  int Allocations[InputSeeds];
  for (int I = 0; I < InputSeeds; ++I)
    Allocations[I] = std::min(sweep(Entry, I + 1).Allocations, MaxVariants);
  // These come last, since a program's static variables last from run to run.
  for (int I = 0; I < InputSeeds; ++I)
    for (int At = 0; At < Allocations[I]; ++At)
      run(Entry, {.Seed = I + 1, .ShortAt = At});
}
