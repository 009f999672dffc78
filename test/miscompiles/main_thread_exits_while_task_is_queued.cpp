// main owns a coroutine, and its thread exits while another thread still has
// the handle. The destructor of a key reuses the stack of main before that one
// runs.
//
// RUN: %fermata_cxx -O2 -fno-exceptions %s -o %t && %t

#include <coroutine>
#include <cstdlib>
#include <pthread.h>
#include <semaphore.h>

struct Job {
  struct promise_type {
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  std::coroutine_handle<> handle;
};

static std::coroutine_handle<> queued_job;
static sem_t stack_is_reused;
static volatile int input = 42;

static Job exit_with_comparison(int value) {
  std::_Exit(value != 42);
  co_return;
}

static void overwrite_stack(void *) {
  volatile char bytes[4096];
  for (auto &byte : bytes)
    byte = 0x5a;
  sem_post(&stack_is_reused);
}

static void *run_job(void *) {
  sem_wait(&stack_is_reused);
  queued_job.resume();
  std::abort();
}

int main() {
  queued_job = exit_with_comparison(input).handle;
  sem_init(&stack_is_reused, 0, 0);
  pthread_key_t key;
  pthread_key_create(&key, overwrite_stack);
  pthread_setspecific(key, &key);
  pthread_t worker;
  pthread_create(&worker, nullptr, run_job, nullptr);
  pthread_exit(nullptr);
}
