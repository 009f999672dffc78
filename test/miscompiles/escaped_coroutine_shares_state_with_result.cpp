// An escaped coroutine shares a heap object with its return object, and holds
// it only in a local. A handle stored in that object must stay valid after
// longjmp. Expected: status 0.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include <coroutine>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <utility>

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

struct Mailbox {
  std::coroutine_handle<> worker, job;
};
struct TakeMailbox {};
struct Worker {
  struct promise_type {
    Mailbox *mailbox = new Mailbox;
    Worker get_return_object() {
      mailbox->worker =
          std::coroutine_handle<promise_type>::from_promise(*this);
      return {mailbox};
    }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    auto yield_value(TakeMailbox) {
      struct Awaiter : std::suspend_never {
        Mailbox *mailbox;
        Mailbox *await_resume() { return mailbox; }
      };
      return Awaiter{{}, std::exchange(mailbox, nullptr)};
    }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  Mailbox *mailbox;
};

static std::jmp_buf error_target;
static volatile int input = 42, has_error = 1;
static int result;
static std::coroutine_handle<> pending_worker;

[[gnu::noinline]] static void decode_input() noexcept {
  if (has_error)
    std::longjmp(error_target, 1);
}
[[gnu::noinline]] static void overwrite_stack() {
  volatile char bytes[4096];
  for (auto &byte : bytes)
    byte = 0x5a;
}

static Job store_result(int value) {
  result = value;
  co_return;
}
static Worker run_worker() {
  Mailbox *mailbox = co_yield TakeMailbox{};
  co_await std::suspend_always{};
  mailbox->job.resume();
}

[[gnu::noinline]] void handle_request() noexcept {
  Worker worker = run_worker();
  Job job = store_result(input);
  worker.mailbox->job = job.handle;
  pending_worker = worker.mailbox->worker;
  decode_input();
  pending_worker = nullptr;
  job.handle.destroy();
  worker.mailbox->worker.destroy();
  delete worker.mailbox;
}

int main() {
  if (!setjmp(error_target))
    handle_request();
  overwrite_stack();
  pending_worker.resume();
  if (result != 42)
    std::printf("FAIL: result is %d, expected 42\n", result);
  return result != 42;
}
