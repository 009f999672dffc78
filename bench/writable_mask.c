// Preloaded into Swift programs under valgrind. Valgrind edits the mask that
// sigsuspend is given, and crashes on libdispatch's, which is read-only.

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

int sigsuspend(const sigset_t *set) {
  sigset_t copy = *set;
  return (int)syscall(SYS_rt_sigsuspend, &copy, _NSIG / 8);
}
