// An arena coroutine awaits a coro_await_elidable task. That task queues a job
// whose call has no attribute. After a reset of the arena, only the job is
// used, and it must still be valid.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

struct Job {
  struct promise_type {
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

static std::jmp_buf error_target;
static volatile int input = 42, has_error = 1;
static int result;

[[gnu::noinline]] static void decode_input() noexcept {
  if (has_error)
    std::longjmp(error_target, 1);
}

[[gnu::noinline]] static void overwrite_stack() {
  volatile char bytes[4096];
  for (auto &byte : bytes)
    byte = 0x5a;
}

static int check_result() {
  if (result != 42)
    std::printf("FAIL: result is %d, expected 42\n", result);
  return result != 42;
}

#include <cstring>
template <class Allocator> struct [[clang::coro_await_elidable]] BasicTask {
  struct promise_type : Allocator {
    std::coroutine_handle<> continuation = std::noop_coroutine();
    struct Final : std::suspend_always {
      std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().continuation;
      }
    };
    BasicTask get_return_object() {
      return BasicTask{
          std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Final final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  std::coroutine_handle<promise_type> handle;
  explicit BasicTask(std::coroutine_handle<promise_type> handle)
      : handle(handle) {}
  BasicTask(BasicTask &&other) noexcept : handle(other.handle) {
    other.handle = nullptr;
  }
  ~BasicTask() {
    if (handle)
      handle.destroy();
  }
  bool await_ready() { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> parent) {
    handle.promise().continuation = parent;
    return handle;
  }
  void await_resume() {}
};
struct GlobalAllocator {};
using Task = BasicTask<GlobalAllocator>;

alignas(16) char arena[4096];
struct ArenaAllocator {
  static void *operator new(std::size_t) { return arena; }
  static void operator delete(void *) {}
};
using ArenaTask = BasicTask<ArenaAllocator>;
static std::coroutine_handle<> pending_job;
static Job store_result(int value) {
  result = value;
  co_return;
}
struct Owner {
  Job job;
  ~Owner() { job.handle.destroy(); }
};

static Task queue_job() {
  Owner owner{store_result(input)};
  pending_job = owner.job.handle;
  co_await std::suspend_always{};
}
ArenaTask handle_request() { co_await queue_job(); }
ArenaTask (*volatile request_handler)() = handle_request;

int main() {
  auto *request = new ArenaTask(request_handler());
  request->handle.resume();
  std::memset(arena, 0x5a, sizeof arena);
  pending_job.resume();
  return check_result();
}
