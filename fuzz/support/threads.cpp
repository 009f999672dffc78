#include "threads.h"
#include "runtime.h"

#include <exception>
#include <pthread.h>
#include <semaphore.h>
#include <ucontext.h>

namespace {
struct Worker {
  pthread_t Thread;
  sem_t Turn;
  ucontext_t Home;
} Workers[2];

int NumWorkers, Current;
bool IsDone;
sem_t IsOver;
ucontext_t Work;
alignas(16) u8 WorkStack[8 << 20];
void (*WorkBody)(void *);
void *WorkArgument;

void startWork() {
  WorkBody(WorkArgument);
  IsDone = true;
  setcontext(&Workers[Current].Home);
}

void *takeTurns(void *Self) {
  Worker &Me = *static_cast<Worker *>(Self);
  while (!sem_wait(&Me.Turn) && !IsDone) {
    swapcontext(&Me.Home, &Work);
    Current = 1 - Current;
    sem_post(IsDone ? &IsOver : &Workers[Current].Turn);
  }
  return nullptr;
}
} // namespace

void runOnThreads(int Count, void (*Body)(void *), void *Argument) {
  if (!Count)
    return Body(Argument);
  NumWorkers = Count;
  Current = 0;
  IsDone = false;
  WorkBody = Body;
  WorkArgument = Argument;
  getcontext(&Work);
  Work.uc_stack = {.ss_sp = WorkStack, .ss_size = sizeof WorkStack};
  makecontext(&Work, startWork, 0);

  sem_init(&IsOver, 0, 0);
  for (int I = 0; I < Count; ++I)
    if (sem_init(&Workers[I].Turn, 0, 0) ||
        pthread_create(&Workers[I].Thread, nullptr, takeTurns, &Workers[I]))
      fail("cannot make a thread");
  sem_post(&Workers[0].Turn);
  sem_wait(&IsOver);
  // The runner's heap has no lock, so the threads end one after the other.
  for (int I = 0; I < Count; ++I) {
    sem_post(&Workers[I].Turn);
    pthread_join(Workers[I].Thread, nullptr);
  }
  NumWorkers = 0;
}

void changeThread() noexcept {
  // The C++ runtime keeps the exceptions in flight for each thread.
  if (NumWorkers == 2 && !std::uncaught_exceptions() &&
      !std::current_exception())
    swapcontext(&Work, &Workers[Current].Home);
}
