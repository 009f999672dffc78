// A coroutine of an extern template is compiled here only for the optimizer;
// its symbol is in another file. A program that calls it, and resumes it on the
// heap, must link and run.
//
// RUN: %fermata_cxx -O0 -DOTHER_FILE -c %s -o %t.other.o
// RUN: %fermata_cxx -O0 %t.other.o %s -o %t && %t
// RUN: %fermata_cxx -O2 %t.other.o %s -o %t && %t

#include "Inputs/types.h"

template <class T> struct Source {
  Gen count(T from) {
    for (T i = from;; ++i)
      co_yield i;
  }
};

extern template struct Source<long>;

#ifdef OTHER_FILE
template struct Source<long>;
#else
// Starts the generator and hands it on, so it stays on the heap.
std::coroutine_handle<Gen::promise_type> parked;
int main() {
  Source<long> s;
  Gen g = s.count(5);
  g.h.resume();
  parked = std::exchange(g.h, {});
  return parked.promise().value == 5 ? 0 : 1;
}
#endif
