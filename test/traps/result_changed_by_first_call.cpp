// An eager coroutine that can reach its own result, through an argument or a
// global, may put another handle there before its first call returns.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t && %t large && %t recursive

#include "../support/test_support.h"

struct Job {
  struct promise_type {
    Job get_return_object() noexcept {
      return Job(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  explicit Job(std::coroutine_handle<> handle) : h(handle) {}
  Job(const Job &) = delete;
  ~Job() { h.destroy(); }
  std::coroutine_handle<> h;
};

static Job *waiting, *starting;
static int ran;

static Job wait() {
  co_await std::suspend_always{};
  ran = 1;
}

static Job swapGiven(Job *self) {
  std::swap(self->h, waiting->h);
  co_await std::suspend_always{};
  ran = 2;
}

static Job swapGlobal() {
  std::swap(starting->h, waiting->h);
  co_await std::suspend_always{};
  ran = 3;
}

struct ByArgument {
  Job job = swapGiven(&job);
};
struct ByGlobal {
  Job job = (starting = &job, swapGlobal());
};

template <class Owner> [[gnu::noinline]] static void start() {
  Owner owner;
  owner.job.h.resume();
  CHECK(ran == 1, "coroutine %d ran instead of the one that waited", ran);
}

template <class Owner> static void test(int wanted) {
  Job other = wait();
  waiting = &other;
  start<Owner>();
  other.h.resume();
  CHECK(ran == wanted, "coroutine %d ran, not %d", ran, wanted);
}

// An owner that never ends may place or recycle a child that it cannot follow.
[[noreturn]] static void leave() {
  CHECK(ran == 1, "coroutine %d ran instead of the one that waited", ran);
  std::exit(0);
}

static volatile int steps;

// Its start is too large to inline.
static Job swapLarge(Job *self) {
  std::swap(self->h, waiting->h);
#pragma unroll
  for (int i = 0; i < 200; ++i)
    steps = i;
  co_await std::suspend_always{};
  ran = 4;
}

[[gnu::noinline]] static void startLarge() noexcept {
  Job job = swapLarge(&job);
  job.h.resume();
  leave();
}

static Job swapInChild(Job *self) {
  if (self)
    std::swap(self->h, waiting->h);
  co_await std::suspend_always{};
  if (!self) {
    Job child = swapInChild(&child);
    child.h.resume();
    leave();
  }
  ran = 5;
}

int main(int argc, char **argv) {
  test<ByArgument>(2);
  test<ByGlobal>(3);
  if (argc == 1)
    return 0;

  Job other = wait();
  waiting = &other;
  if (argv[1][0] == 'l')
    startLarge();
  else
    swapInChild(nullptr).h.resume();
  CHECK(false, "the owner ended");
}
