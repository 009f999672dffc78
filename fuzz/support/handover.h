// Ways in which a frame leaves its owner, and so outlives it.
#ifndef FUZZ_HANDOVER_H
#define FUZZ_HANDOVER_H

#include "promise.h"

/// How a handle gets out of its owner. None lets the owner's address escape.
enum Taking { ByAssignment, ByExchange, ByCompareExchange, ByBytes };

template <Taking How, class T> void take(T &From) noexcept {
  decltype(From.H) Taken = nullptr, Null = nullptr;
  if constexpr (How == ByAssignment) {
    Taken = From.H;
    From.H = Null;
  } else if constexpr (How == ByExchange) {
    __atomic_exchange(&From.H, &Null, &Taken, __ATOMIC_ACQ_REL);
  } else if constexpr (How == ByCompareExchange) {
    while (!__atomic_compare_exchange(&From.H, &Taken, &Null, false,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      ;
  } else {
    __builtin_memcpy(&Taken, &From.H, sizeof Taken);
    __builtin_memcpy(&From.H, &Null, sizeof Null);
  }
  adopt(Taken.address(), !T::promise_type::IsEager);
}

/// How a callee decides which of two owners loses its handle, if any.
enum Choosing { Always, Sometimes, BySelect, ByTable };

template <Choosing Which, Taking How, class T>
void takeOne(T &First, T &Second, bool Test) noexcept {
  if constexpr (Which == BySelect) {
    take<How>(Test ? First : Second);
  } else if constexpr (Which == ByTable) {
    T *Owners[] = {&First, &Second};
    take<How>(*Owners[Test]);
  } else if (Which == Always || Test) {
    take<How>(First);
  }
}

template <Choosing Which, Taking How, class T>
[[gnu::noinline]] void takeOneOutlined(T &First, T &Second,
                                       bool Test) noexcept {
  takeOne<Which, How>(First, Second, Test);
}

/// What await_suspend does to its coroutine. Either may free the frame.
enum Fate { Destroyed, Resumed };

/// Keeps a child until its parent may be gone. Holder is T or a reference.
template <class T, class Holder, Fate Parent>
struct Outlive : std::suspend_always {
  Holder Child;
  void await_suspend(Handle H) noexcept {
    const T Last = moved(Child);
    if constexpr (Parent == Destroyed)
      H.destroy();
    else
      H.resume();
    trace(0, Last.H.done());
  }
};

#endif
