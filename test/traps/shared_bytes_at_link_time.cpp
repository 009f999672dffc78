// Arrays of int and of float take turns in the same bytes of a frame. If the
// functions that fill them are inlined at link time, their alias metadata must
// not let the stores change places.
//
// RUN: %fermata_cxx -O2 -flto -DHELPERS -c %s -o %t.helpers.o
// RUN: %fermata_cxx -O2 -flto -c %s -o %t.o
// RUN: %stock_cxx -O2 -flto -fuse-ld=lld %t.o %t.helpers.o -o %t && %t

#include "../support/test_support.h"

void set(int *array, long at);
void set(float *array, long at);
long get(const int *array, long at);
long get(const float *array, long at);

#ifdef HELPERS
void set(int *array, long at) { array[at] = 7; }
void set(float *array, long at) { array[at] = 2; }
long get(const int *array, long at) { return array[at]; }
long get(const float *array, long at) { return long(array[at]); }
#else
// Not locals: their spills would keep the stores in the loop.
static volatile long zero, turn, total;

[[gnu::noinline]] static BasicSteps<PlainFrame, std::suspend_never>
take_turns(long i, long j, long int_waits, long float_waits) {
  total = 0;
  for (turn = 0; turn < 9; turn = turn + 1) {
    {
      int ints[4];
      set(ints, i);
      if (turn == int_waits)
        co_await std::suspend_always{};
      total = total + get(ints, i);
    }
    float floats[4];
    set(floats, j);
    if (turn == float_waits)
      co_await std::suspend_always{};
    total = total + get(floats, j);
  }
}

int main() {
  finish(take_turns(zero, zero, zero + 3, zero + 20));
  CHECK(total == 81, "waiting with the ints gives %ld", total);
  finish(take_turns(zero, zero, zero + 20, zero + 3));
  CHECK(total == 81, "waiting with the floats gives %ld", total);
}
#endif
