// Blocks do not outlive their thread, pile up on one, or reach another's lists.
//
// DEFINE: %{build} = %cached_cxx -mllvm -fermata-cache-bytes=20000 %s -o %t
// RUN: %{build} && %t
// RUN: %{build} -fPIC && %t
// RUN: %{build} %for_aarch64 && qemu-aarch64 %t

#include "Inputs/heap.h"
#include "Inputs/job.h"
#include <sys/wait.h>
#include <thread>
#include <ucontext.h>

template <class F> void on_new_thread(F body) { std::thread(body).join(); }

static void frames_die_in_last_destructors() {
  on_new_thread([] {
    // Made before the cache opens, so destroyed after it might have closed.
    thread_local struct Holder {
      Job<> held;
      ~Holder() {
        held.finish(7);
        burst(job<8>, 4);
      }
    } holder;
    holder.held = job<4>(7);
    burst(job<4>, 10);

    // Each round of the keys' destructors has frames, the last one too.
    static pthread_key_t key;
    pthread_key_create(&key, [](void *frame) {
      Job<>{decltype(Job<>::handle)::from_address(frame)}.finish(8);
      thread_local int rounds;
      if (++rounds != 4)
        pthread_setspecific(key, job<4>(8).handle.address());
    });
    pthread_setspecific(key, job<4>(8).handle.address());
  });
}

static void first_frame_in_last_destructor() {
  on_new_thread([] {
    static pthread_key_t key;
    pthread_key_create(&key, [](void *) { burst(job<4>, 10); });
    pthread_setspecific(key, &key);
  });
}

static void one_makes_and_another_frees(bool makes_its_own) {
  static std::atomic<void *> slot;
  constexpr long count = 2000;
  std::thread consumer([&] {
    if (makes_its_own)
      burst(job<4>, 1);
    for (long n = 0; n != count; ++n) {
      slot.wait(nullptr);
      void *frame = slot.exchange(nullptr);
      slot.notify_all();
      Job<>{decltype(Job<>::handle)::from_address(frame)}.finish(n);
      CHECK(live_bytes < (makes_its_own ? 22000 : 2000), "%ld bytes are held",
            live_bytes.load());
    }
  });
  on_new_thread([] {
    for (long n = 0; n != count; ++n) {
      void *frame = job<16>(n).handle.address();
      slot = frame;
      slot.notify_all();
      slot.wait(frame);
    }
  });
  consumer.join();
}

// A call returns on another thread, and the first thread has ended.
static ucontext_t fiber, scheduler;
static void moves_between_threads() {
  for (;;) {
    long before = news;
    job<4>(1).finish(1);
    job<4>(2).finish(2);
    CHECK(news == before + 1, "the new thread's list was not used");
    swapcontext(&fiber, &scheduler);
  }
}

static void fiber_changes_its_thread() {
  static char stack[1 << 18];
  getcontext(&fiber);
  fiber.uc_stack.ss_sp = stack;
  fiber.uc_stack.ss_size = sizeof stack;
  makecontext(&fiber, moves_between_threads, 0);
  // Nested, so that no two have their state at one address.
  on_new_thread([] {
    swapcontext(&scheduler, &fiber);
    on_new_thread([] { swapcontext(&scheduler, &fiber); });
  });
}

static void child_process_goes_on() {
  burst(job<4>, 10);
  Job<> inherited = job<4>(5);
  if (fork() == 0) {
    long before = news;
    inherited.finish(5);
    burst(job<4>, 10);
    std::exit(news != before);
  }
  int status = 1;
  wait(&status);
  CHECK(status == 0, "the child failed");
  inherited.finish(5);
}

int main() {
  for (auto *test :
       {frames_die_in_last_destructors, first_frame_in_last_destructor,
        +[] { one_makes_and_another_frees(false); },
        +[] { one_makes_and_another_frees(true); }, fiber_changes_its_thread}) {
    test();
    CHECK(live_blocks == 0, "%ld blocks outlive their thread",
          live_blocks.load());
  }
  child_process_goes_on();
}
