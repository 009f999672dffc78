// A coroutine whose frame always stays on the heap, in any size.
#pragma once

#include "../../support/test_support.h"

template <class Base = PlainFrame> struct Job {
  struct promise_type : Base {
    long result = 0;
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_value(long value) { result = value; }
    void unhandled_exception() { std::abort(); }
  };
  std::coroutine_handle<promise_type> handle;

  // Resumes and destroys it, and checks that its frame was left alone.
  void finish(long seed) {
    asm volatile("" : "+r"(handle));
    handle.resume();
    CHECK(handle.promise().result == seed, "a frame was overwritten");
    handle.destroy();
  }
};

template <int Words, class Base = PlainFrame, int Alignment = alignof(long)>
Job<Base> job(long seed) {
  alignas(Alignment) long words[Words];
  for (long &word : words)
    word = seed;
  long *hidden = words;
  asm volatile("" : "+r"(hidden) : : "memory");
  co_await std::suspend_always{};
  CHECK((std::size_t)hidden % Alignment == 0, "a local is misaligned");
  for (long word : words)
    if (word != seed)
      co_return -1;
  co_return seed;
}

// Makes `count` frames that exist together, and then finishes them.
template <class Base> void burst(Job<Base> (*make)(long), int count) {
  auto *jobs = (Job<Base> *)std::calloc(count, sizeof(Job<Base>));
  for (int n = 0; n != count; ++n)
    jobs[n] = make(n);
  for (int n = 0; n != count; ++n)
    jobs[n].finish(n);
  std::free(jobs);
}
