// A scheduler for one chain of tasks, whose awaiters call nothing and have no
// destructors. Waking a coroutine forgets all that wait below it, so nothing
// here can outlive its frame.
#ifndef FUZZ_SCHEDULER_H
#define FUZZ_SCHEDULER_H

#include "awaiters.h"

struct Node : Leaf {
  Handle Sleeper = nullptr;
  Node *Next = nullptr;
};

struct Scheduler {
  void *Slot = nullptr;
  Node *Head = nullptr;
  Node **Tail = &Head;
  /// Parents that may be woken before their child ends, innermost first.
  Node *Deadlines = nullptr;

  void forgetLeaf() noexcept {
    Slot = Head = nullptr;
    Tail = &Head;
  }

  /// Chooses the frame to resume: most often the leaf, else an ancestor.
  [[gnu::noinline]] void *wake(void *Root) noexcept {
    void *Frame = Slot;
    if (Head) {
      Head->Value += input();
      Frame = Head->Sleeper.address();
    }
    forgetLeaf();
    while (Deadlines && input() % 4 == 0) {
      Frame = Deadlines->Sleeper.address();
      Deadlines = Deadlines->Next;
    }
    if (Frame && input() % 32)
      return Frame;
    Deadlines = nullptr;
    return Root;
  }
};

inline Scheduler Sleepers;

/// Has no state, and so no place in the frame.
struct Nap : std::suspend_always {
  void await_suspend(Handle H) const noexcept { Sleepers.Slot = H.address(); }
};

struct InSlot : Leaf {
  void await_suspend(Handle H) const noexcept { Sleepers.Slot = H.address(); }
};

struct InSlotUnlessReady : InSlot {
  bool await_ready() const noexcept { return Value % 3; }
};

struct SeldomInSlot : InSlot {
  bool await_ready() const noexcept { return __builtin_expect(Value % 3, 1); }
};

struct InSlotOrDecline : Leaf {
  bool await_suspend(Handle H) noexcept {
    if (++Value & 1)
      return false;
    Sleepers.Slot = H.address();
    return true;
  }
};

struct InSlotAtomic : Leaf {
  void await_suspend(Handle H) const noexcept {
    __atomic_store_n(&Sleepers.Slot, H.address(), __ATOMIC_RELEASE);
  }
};

struct InQueue : Node {
  void await_suspend(Handle H) noexcept {
    Sleeper = H;
    *Sleepers.Tail = this;
    Sleepers.Tail = &Next;
  }
};

// These two leave a parent to find its child unfinished.
struct ToParent : Leaf {
  template <class Promise>
  Handle await_suspend(std::coroutine_handle<Promise> H) const noexcept {
    return H.promise().next();
  }
};

struct ParentInSlot : Leaf {
  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> H) const noexcept {
    Sleepers.Slot = H.promise().next().address();
  }
};

/// Awaits a task, which may be cut short with all of its descendants. It
/// escapes, so a reference to the task here would keep the child on the heap.
template <class Promise> struct Deadline {
  std::coroutine_handle<Promise> Child;
  Node Alarm = {};
  bool await_ready() const noexcept { return false; }
  Handle await_suspend(Handle H) noexcept {
    Alarm.Sleeper = H;
    Alarm.Next = Sleepers.Deadlines;
    Sleepers.Deadlines = &Alarm;
    Child.promise().Parent = H;
    return Child;
  }
  u64 await_resume() const {
    if (Sleepers.Deadlines == &Alarm)
      Sleepers.Deadlines = Alarm.Next;
    return Child.promise().result(Child.done());
  }
};

#endif
