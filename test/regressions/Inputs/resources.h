// What the tests of memory and stack share.
#pragma once

#include "../../support/library.h"
#include <cstring>

// Suspends, and leaves the handle in a slot of the caller's choice.
struct ParkIn : std::suspend_always {
  std::coroutine_handle<> &slot;
  explicit ParkIn(std::coroutine_handle<> &slot) : slot(slot) {}
  void await_suspend(std::coroutine_handle<> h) const noexcept { slot = h; }
};

// The optimizer cannot see into this, so a buffer that it fills must exist.
inline void (*volatile fill)(char *, std::size_t) =
    [](char *bytes, std::size_t size) { std::memset(bytes, 1, size); };

// Hides a pointer from the optimizer. A coroutine called through it allocates.
template <class T> T *hidden(T *pointer) {
  T *volatile copy = pointer;
  return copy;
}

// Runs `body` on a stack of `bytes`. An overflow kills the process.
inline void run_on_stack(std::size_t bytes, void (*body)()) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  // A large frame must not jump over the guard.
  pthread_attr_setguardsize(&attributes, 32 << 20);
  auto call = [](void *function) -> void * {
    (*static_cast<void (**)()>(function))();
    return nullptr;
  };
  pthread_t thread;
  CHECK(pthread_create(&thread, &attributes, call,
                       static_cast<void *>(&body)) == 0,
        "no thread");
  pthread_join(thread, nullptr);
}
