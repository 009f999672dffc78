// A longjmp skips the code that would give a handle back to its owner, so the
// coroutine outlives that owner. The setjmp lies in the owner, or in a function
// that borrows the handle from it or from a coroutine that has taken it over.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O2 -DBUILTIN %s -o %t && %t

#include "../support/library.h"

#include <csetjmp>

// NOLINTBEGIN(*-err52-cpp, *-avoid-setjmp-longjmp)
#ifdef BUILTIN
static void *target[5];
#define SET_JUMP() __builtin_setjmp(target)
#define JUMP() __builtin_longjmp(target, 1)
#else
static std::jmp_buf target;
#define SET_JUMP() setjmp(target)
#define JUMP() std::longjmp(target, 1)
#endif

static Generator::Handle kept;

[[gnu::noinline]] static void work() {
  if (opaque(1))
    JUMP();
}

// The member is volatile, so that it keeps its value across the jump.
struct Owner {
  explicit Owner(Generator &&given)
      : frame(std::exchange(given.h, {}).address()) {}
  Owner(Owner &&other) noexcept : frame(other.frame) { other.frame = nullptr; }
  ~Owner() {
    if (void *last = frame)
      Generator::Handle::from_address(last).destroy();
  }
  void *volatile frame;
};

#define LEND(owner)                                                            \
  if (!SET_JUMP()) {                                                           \
    void *frame = (owner).frame;                                               \
    kept = Generator::Handle::from_address(frame);                             \
    (owner).frame = nullptr;                                                   \
    work();                                                                    \
    (owner).frame = frame;                                                     \
  }

static Generator count(long n) {
  for (;;)
    co_yield n++;
}

static void borrow(Owner &owner) { LEND(owner) }

[[gnu::noinline]] static void lendToFunction() {
  Owner owner(count(opaque(5)));
  borrow(owner);
}

[[gnu::noinline]] static void lendInOwner() {
  Owner owner(count(opaque(5)));
  LEND(owner)
}

static Generator adopt(Owner owner) {
  borrow(owner);
  co_return;
}

[[gnu::noinline]] static void lendToCoroutine() {
  adopt(Owner(count(opaque(5)))).begin();
}

static Generator recurse(long n) {
  if (n == 6) {
    Owner child(recurse(n - 1));
    LEND(child)
  }
  co_yield n;
}

[[gnu::noinline]] static void lendInRecursion() { recurse(opaque(6)).begin(); }
// NOLINTEND(*-err52-cpp, *-avoid-setjmp-longjmp)

int main() {
  for (auto *lend :
       {lendToFunction, lendInOwner, lendToCoroutine, lendInRecursion}) {
    lend();
    CHECK(allocations == releases + 1, "%d frames are left on the heap",
          allocations - releases);
    CHECK(*Generator(kept).begin() == 5, "the frame was overwritten");
  }
}
