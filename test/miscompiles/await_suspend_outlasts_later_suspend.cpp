// A call of await_suspend can outlast later suspends: it resumes its coroutine,
// which runs on and suspends again, and only then does it look at its awaiter.
// Here it takes away a child that was put there in the meantime, so that child
// outlives the coroutine that made it.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "Inputs/types.h"

using Job = BasicGen<PoisonedFrame>;

static std::coroutine_handle<Job::promise_type> queued;
// Runs the coroutine's next step, and then queues the job that the step has
// left here.
struct Batch {
  Job job{nullptr};
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<> h) noexcept {
    h.resume();
    queued = std::exchange(job.h, {});
  }
  void await_resume() noexcept {}
};

static Job once(long value) { co_yield value; }
[[gnu::noinline]] static Job producer(long value) {
  Batch batch;
  co_await batch;
  Job made = once(value);
  batch.job.h = std::exchange(made.h, {});
  co_yield 0;
}

int main() {
  volatile long value = 42;
  producer(value).next();
  Job job(queued);
  return !job.next() || job.value() != 42;
}
