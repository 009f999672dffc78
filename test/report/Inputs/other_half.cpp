#include "sizes.h"

[[gnu::noinline]] static Counted in_each() {
  char buffer[300];
  escape(buffer);
  co_await std::suspend_always{};
}

void run_other_half() {
  run("in_each()", in_each());
  run("in_both()", in_both());
}
