// A thread's id is read before a suspend, by an invoke that becomes a call. It
// is the id of the first thread.
//
// RUN: %fermata_cxx -O1 -pthread %s -o %t && %t
// RUN: %fermata_cxx -O2 -pthread %s -o %t && %t

#include <coroutine>
#include <cstdio>
#include <thread>

struct T {
  struct promise_type {
    T get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }

    std::suspend_never initial_suspend() noexcept { return {}; }

    std::suspend_never final_suspend() noexcept { return {}; }

    void return_void() {}

    void unhandled_exception() {}
  };

  std::coroutine_handle<promise_type> h;
};

// The usual workaround for cached thread ids: a function that is not inlined.
inline std::thread::id self() { return std::this_thread::get_id(); }

[[gnu::noinline]] static std::thread::id current() { return self(); }

std::thread::id started;

T hop() {
  auto before = current();
  co_await std::suspend_always{};
  started = before;
}

int main() {
  T t = hop();
  std::thread([&] { t.h.resume(); }).join();
  return started != std::this_thread::get_id();
}
