/* Preloaded into a single-threaded program, prints "stack <bytes>" to stderr at
   exit: how far below its start the program has written to the stack. */
#include <stdint.h>
#include <stdio.h>

enum { Watched = 1 << 20, Paint = 0xc7 };

static uintptr_t bottom;

__attribute__((constructor)) static void start(void) {
  volatile unsigned char unused[Watched];
  for (int i = 0; i != Watched; ++i)
    unused[i] = Paint;
  bottom = (uintptr_t)unused;
}

__attribute__((destructor)) static void finish(void) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): no object lives there any more.
  const volatile unsigned char *stack = (unsigned char *)bottom;
  int clean = 0;
  while (clean != Watched && stack[clean] == Paint)
    ++clean;
  fprintf(stderr, "stack %d\n", Watched - clean);
}
