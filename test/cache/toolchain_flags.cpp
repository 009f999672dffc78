// The cache works with each assembler syntax, model of thread-local storage and
// kind of link. Its lookup in an executable does not call the C library.
//
// DEFINE: %{build} = %cached_cxx %s -o %t -Wl,--wrap=pthread_getspecific
// RUN: %{build} -masm=intel -fno-integrated-as && %t
// RUN: %{build} -femulated-tls && %t
// RUN: %{build} -fPIC -fuse-ld=gold && %t
// RUN: %{build} -static && %t
// RUN: %{build} %for_aarch64 -mtls-size=32 && qemu-aarch64 %t
// RUN: %{build} %for_aarch64 -fPIC -femulated-tls && qemu-aarch64 %t
//
// The older compilers are configured to add an rpath, which no static PIE may
// have.
// RUN: %if llvm-22 %{ %{build} -static-pie -Wl,--gc-sections && %t %}

#include "Inputs/heap.h"
#include "Inputs/job.h"
#include <pthread.h>

static long lookup_count;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker defines these names.
extern "C" void *__real_pthread_getspecific(pthread_key_t);
extern "C" void *__wrap_pthread_getspecific(pthread_key_t key) {
  ++lookup_count;
  return __real_pthread_getspecific(key);
}
// NOLINTEND(bugprone-reserved-identifier)

int main() {
  burst(job<4>, 3);
  news = lookup_count = 0;
  burst(job<4>, 3);
  CHECK(news == 0 && lookup_count == 0, "%ld allocations and %ld lookups",
        news.load(), lookup_count);
}
