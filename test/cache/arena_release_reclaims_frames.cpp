// Each request has a monotonic arena, and its coroutines receive the arena as
// an argument. When a request times out, the server releases the arena instead
// of destroying the suspended frames, whose contents are trivially
// destructible. No heap block may remain.
//
// RUN: %cached_cxx %s -o %t && %t

#include "Inputs/heap.h"
#include <memory_resource>

struct Detached {
  struct promise_type {
    struct Trailer {
      std::pmr::memory_resource *arena;
    };
    static void *operator new(std::size_t size,
                              std::pmr::memory_resource *arena) {
      void *block = arena->allocate(size + sizeof(Trailer));
      ::new (static_cast<char *>(block) + size) Trailer{arena};
      return block;
    }
    // NOLINTNEXTLINE(misc-new-delete-overloads): a frame has no placement form.
    static void operator delete(void *block, std::size_t size) {
      Trailer trailer;
      std::memcpy(&trailer, static_cast<char *>(block) + size, sizeof trailer);
      trailer.arena->deallocate(block, size + sizeof trailer);
    }
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
};

void *volatile pending_frame;
struct Read : std::suspend_always {
  void await_suspend(std::coroutine_handle<> handle) {
    pending_frame = handle.address();
  }
};

Detached serve_request(std::pmr::memory_resource *) { co_await Read{}; }

int main() {
  constexpr int request_count = 10000;
  for (int index = 0; index < request_count; ++index) {
    alignas(16) char storage[512];
    std::pmr::monotonic_buffer_resource arena(storage, sizeof storage,
                                              std::pmr::null_memory_resource());
    serve_request(&arena);
    pending_frame = nullptr;
  }
  CHECK(live_blocks == 0, "%ld heap blocks remain", live_blocks.load());
}
