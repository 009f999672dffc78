// A store that the return object's conversion makes to the promise is seen by
// the coroutine when it resumes, although in the unsplit function nothing
// follows it.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O2 -flto=thin -fuse-ld=lld %s -o %t && %t

#include "../support/test_support.h"

struct Promise;
struct Claim {
  using promise_type = Promise;
  std::coroutine_handle<Promise> h;
  Claim(std::coroutine_handle<Promise> handle);
  Claim(const Claim &) = delete;
};
static int owners_at_end = -1;
struct Promise {
  int owners = 0;
  ~Promise() { owners_at_end = owners; }
  std::coroutine_handle<Promise> get_return_object() noexcept {
    return std::coroutine_handle<Promise>::from_promise(*this);
  }
  std::suspend_always initial_suspend() noexcept { return {}; }
  std::suspend_never final_suspend() noexcept { return {}; }
  void return_void() noexcept {}
  void unhandled_exception() noexcept { std::abort(); }
};
inline Claim::Claim(std::coroutine_handle<Promise> handle) : h(handle) {
  handle.promise().owners = 3;
}

[[gnu::noinline]] Claim out_of_line() { co_return; }
static Claim in_line() { co_await std::suspend_always{}; }

int main() {
  out_of_line().h.resume();
  CHECK(owners_at_end == 3, "the store to the promise was lost (saw %d)",
        owners_at_end);
  owners_at_end = -1;
  Claim c = in_line();
  c.h.resume();
  c.h.resume();
  CHECK(owners_at_end == 3,
        "the store to the promise was lost after inlining (saw %d)",
        owners_at_end);
}
