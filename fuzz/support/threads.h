// Runs code on threads that end with it, and moves it between them.
#ifndef FUZZ_THREADS_H
#define FUZZ_THREADS_H

/// Calls Body on one stack, which up to two new threads take turns to run.
/// Returns when they have ended. With no threads, it just calls Body.
void runOnThreads(int Count, void (*Body)(void *), void *Argument);

/// Returns on the other thread, if there is one.
void changeThread() noexcept;

#endif
