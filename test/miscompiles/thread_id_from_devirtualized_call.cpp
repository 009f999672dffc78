// A thread's id is read before a suspend, by an indirect call that becomes
// direct. It is the id of the first thread.
//
// RUN: %fermata_cxx -O2 -pthread %s -o %t && %t

#include <coroutine>
#include <pthread.h>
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

struct Platform {
  pthread_t (*self)() noexcept;
};

struct Os {
  Platform p;

  Os() noexcept : p{pthread_self} {}

  pthread_t self() noexcept { return p.self(); }
};

pthread_t started;

T hop() {
  auto before = Os().self();
  co_await std::suspend_always{};
  started = before;
}

int main() {
  T t = hop();
  std::thread([&] { t.h.resume(); }).join();
  return started != pthread_self();
}
