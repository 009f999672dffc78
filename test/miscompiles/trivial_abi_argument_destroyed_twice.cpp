// The destructor of a promise throws during destroy(). The argument that the
// caller passed was destroyed by the first call, and is not destroyed again.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O1 -fno-ident -fsanitize=undefined %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <cstdlib>

static int construction_count, destruction_count;
static volatile bool should_throw = true;

struct [[clang::trivial_abi]] Argument {
  Argument() { ++construction_count; }
  // NOLINTNEXTLINE(performance-noexcept-move-constructor)
  Argument(Argument &&) { ++construction_count; }
  ~Argument() { ++destruction_count; }
  int value = 0;
};

struct Job {
  struct promise_type {
    ~promise_type() noexcept(false) {
      if (should_throw)
        throw 1;
    }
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

[[gnu::noinline]] static Job take_argument(Argument) { co_return; }

int main() {
  Job job = take_argument({});
  try {
    job.handle.destroy();
  } catch (int) {
  }
  if (construction_count != destruction_count) {
    std::printf("FAIL: %d constructions, %d destructions\n", construction_count,
                destruction_count);
    return 1;
  }
}
