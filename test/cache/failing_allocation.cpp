// When the cache has no block and the heap has none, the call fails as its
// source says.
//
// RUN: %cached_cxx %s -o %t && %t
// RUN: %cached_cxx -fPIC %s -o %t && %t

#include "Inputs/heap.h"
#include "Inputs/job.h"

struct Reports {
  static Job<Reports> get_return_object_on_allocation_failure() { return {}; }
};

struct Throws {
  static void *operator new(std::size_t size) { return ::operator new(size); }
  static void operator delete(void *block) { ::operator delete(block); }
};

struct NeverFails {
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new)
  [[gnu::returns_nonnull]] static void *operator new(std::size_t size) throw() {
    return CountedFrame::operator new(size);
  }
  static void operator delete(void *block) {
    CountedFrame::operator delete(block);
  }
};

static int destroyed;
struct [[clang::trivial_abi]] Parameter {
  Parameter() = default;
  Parameter(Parameter &&other) noexcept
      : is_live(std::exchange(other.is_live, false)) {}
  ~Parameter() { destroyed += is_live; }
  bool is_live = true;
};

// The callee destroys this parameter, also if it gets no frame.
template <class Base> Job<Base> with_parameter(Parameter) {
  co_await std::suspend_always{};
  co_return 0;
}

template <class Base> void expect_exception() {
  destroyed = 0;
  try {
    with_parameter<Base>({}).finish(0);
    CHECK(false, "it got a frame");
  } catch (const std::bad_alloc &) {
  }
  CHECK(destroyed == 1, "the parameter was destroyed %d times", destroyed);
}

int main() {
  Job<Reports> (*volatile reporting)(long) = job<30, Reports>;
  reporting(1).finish(1);
  is_out_of_memory = true;
  Job<NeverFails> (*volatile never_failing)(long) = job<4, NeverFails>;
  never_failing(1).finish(1);
  CHECK(allocations == 1 && releases == 1, "its own allocator was not used");

  Job<Reports> cached = reporting(2);
  CHECK(cached.handle, "the cached block was not used");
  CHECK(!reporting(3).handle, "two frames share a block");
  cached.finish(2);

  expect_exception<PlainFrame>();
  expect_exception<Throws>();
}
