// Arrays of int and of float take turns in the same bytes of a frame. The
// functions that fill them become known only in the caller, after fusion. Their
// alias metadata must not let the stores change places.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

template <class T, int value> static void set(T *array, long at) {
  array[at] = value;
}
template <class T> static long get(const T *array, long at) {
  return long(array[at]);
}

// Not locals: their spills would keep the stores in the loop.
static volatile long zero, turn, total;

// Not static, or the arguments would be known from the start.
// NOLINTNEXTLINE(misc-use-internal-linkage)
BasicSteps<PlainFrame, std::suspend_never>
take_turns(long i, long j, long int_waits, long float_waits,
           void (*set_int)(int *, long), void (*set_float)(float *, long),
           long (*get_int)(const int *, long),
           long (*get_float)(const float *, long)) {
  total = 0;
  for (turn = 0; turn < 9; turn = turn + 1) {
    {
      int ints[4];
      set_int(ints, i);
      if (turn == int_waits)
        co_await std::suspend_always{};
      total = total + get_int(ints, i);
    }
    float floats[4];
    set_float(floats, j);
    if (turn == float_waits)
      co_await std::suspend_always{};
    total = total + get_float(floats, j);
  }
}

static void drive(long int_waits, long float_waits) {
  const auto h = take_turns(zero, zero, int_waits, float_waits, set<int, 7>,
                            set<float, 2>, get<int>, get<float>)
                     .h;
  h.resume();
  h.destroy();
}

[[gnu::noinline]] static void check(long int_waits, long float_waits) {
  drive(int_waits, float_waits);
  CHECK(total == 81, "the total is %ld", total);
}

int main() {
  check(zero + 3, zero + 20);
  check(zero + 20, zero + 3);
}
