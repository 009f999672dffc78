// What a generated program may call in the runner. The runner is compiled
// apart, so the optimizer sees all of these as opaque.
#ifndef FUZZ_RUNTIME_H
#define FUZZ_RUNTIME_H

#include <csetjmp>

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long;

template <class T> [[gnu::always_inline]] inline T &&moved(T &Value) noexcept {
  return static_cast<T &&>(Value);
}

#pragma GCC visibility push(default)

struct Error {
  u64 Code;
  explicit Error(u64 Code) noexcept;
  Error(const Error &) noexcept;
  ~Error();
};

/// A suspended coroutine that step() may resume. Null once it is gone.
struct Waiter {
  void *Frame;
  u64 *Result;
};

/// Confines step() to coroutines that wait after this point, so that a nested
/// event loop cannot destroy a coroutine that is running further up the stack.
/// The destructor runs or destroys the orphans adopted meanwhile.
class EventLoop {
  int OuterWaiters, OuterOrphans;

public:
  EventLoop() noexcept;
  ~EventLoop();
};

extern "C" {
/// The generated program.
void entry();

/// State that call-free code can change. Every event prints Checksum.
extern u64 Checksum, Global;
extern Waiter Waiters[];
extern int NumWaiters;

void trace(int Tag, u64 Value) noexcept;
[[noreturn]] void fail(const char *Why) noexcept;
u64 input() noexcept;
/// Returns an input, or throws where the schedule says so.
u64 risky(int Tag);
/// True where the schedule wants a suspended coroutine given up.
bool cut() noexcept;
/// Like cut(), but stays on the current thread, and calls allowLeaks() if true.
bool shouldDiscard() noexcept;
/// Accepts leaked blocks in this run, since a frame's owner will not free it.
void allowLeaks() noexcept;

int enqueue(void *Frame, u64 *Result) noexcept;
/// Resumes one waiter. False if there is none, or at a cut.
bool step();
/// Resumes from a random stack depth, and scribbles on the dead stack.
void resumeDeep(void *Frame);
void scribbleStack() noexcept;
/// Hands a frame to the innermost event loop, and returns a key for disown().
int adopt(void *Frame, bool NeedsStart) noexcept;
void disown(int Key) noexcept;

/// Calls Owner with an input, traces what it throws, and retires its stack.
void runOwner(void (*Owner)(u64)) noexcept;
/// Jumps back to runOwner(), though its declaration does not say so.
void leaveOwner() noexcept;
/// Fills the array, and then jumps on some inputs.
void fillOrJump(u64 *Array, int Size, std::jmp_buf Target) noexcept;

/// Each key must be given to noteDeath() exactly once.
u64 noteBirth() noexcept;
void noteDeath(u64 Key) noexcept;

/// Does nothing, but the optimizer must expect an exception.
void inspect(const void *Address);
void *launder(void *Address) noexcept;
void checkAligned(const void *Address, u64 Alignment) noexcept;
/// Until unwatch(), poke() and step() read and change the word.
int watch(u64 *Word) noexcept;
void unwatch(int Key) noexcept;
void poke() noexcept;

/// True where the schedule wants an allocation to fail.
bool memoryIsShort() noexcept;
void *poolAllocate(u64 Size) noexcept;
void poolFree(void *Block) noexcept;
void poolFreeSized(void *Block, u64 Size) noexcept;
}

#pragma GCC visibility pop

#endif
