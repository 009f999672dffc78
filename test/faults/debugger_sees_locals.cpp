// Needs gdb. Stopped in a resumed coroutine, the debugger shows the parameter,
// a local kept in the frame, the promise, and the frame as __coro_frame (a
// clang convention).
// Attainable when optimized: all lie in the frame, whose address is needed
// after the call.
//
// RUN: %fermata_cxx -O0 -g %s -o %t && %t
// RUN: %fermata_cxx -O2 -g %s -o %t && %t

#include "../support/test_support.h"

#include <cstring>

// Runs this same program under gdb, with an argument, and returns what gdb
// printed.
static const char *under_gdb(const char *self, const char *commands) {
  static char line[2048], text[1 << 16];
  std::snprintf(line, sizeof line,
                "gdb -nx -batch -iex 'set debuginfod enabled off' %s --args "
                "'%s' inner 2>&1",
                commands, self);
  // NOLINTNEXTLINE(bugprone-command-processor): the commands are our own.
  FILE *pipe = popen(line, "r");
  CHECK(pipe, "cannot start gdb");
  text[std::fread(text, 1, sizeof text - 1, pipe)] = 0;
  pclose(pipe);
  if (std::getenv("SHOW_GDB"))
    std::puts(text);
  CHECK(std::strstr(text, "Breakpoint 1, "),
        "gdb is missing or did not reach the breakpoint");
  return text;
}

struct Job {
  struct promise_type {
    int tag;
    promise_type() : tag(7003) {}
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  std::coroutine_handle<> h;
};
static volatile int source = 7001, sink;
extern "C" [[gnu::noinline]] void stop_here() { sink = 0; }

[[gnu::noinline]] Job handle_request(int request) {
  int reply = source + 1;
  co_await std::suspend_always{};
  stop_here();
  co_await std::suspend_always{};
  sink = request;
  sink = reply;
}

int main(int argc, char **argv) {
  if (argc > 1) {
    Job j = handle_request(source);
    while (!j.h.done())
      j.h.resume();
    j.h.destroy();
    return 0;
  }
  const char *text = under_gdb(
      argv[0],
      "-ex 'break stop_here' -ex run -ex up -ex 'p request' -ex 'p reply' "
      "-ex 'p __promise.tag' -ex 'p __coro_frame'");
  CHECK(std::strstr(text, " = 7001\n"),
        "the debugger cannot show the parameter");
  CHECK(std::strstr(text, " = 7002\n"), "the debugger cannot show the local");
  CHECK(std::strstr(text, " = 7003\n"), "the debugger cannot show __promise");
  CHECK(std::strstr(text, "__coro_index = "),
        "the debugger cannot show __coro_frame");
}
