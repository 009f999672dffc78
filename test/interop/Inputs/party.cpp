// Compiled once by each compiler, with PARTY as its name.
#include "party.h"

#ifndef PARTY
#define PARTY fermata
#endif
#define QUOTE(name) #name
#define NAME_OF(party) QUOTE(party)

static Numbers squares(long count) {
  Token token;
  for (long i = 1; i <= count; ++i)
    co_yield i *i;
}

static Task compute(long n) {
  long first = co_await shared_leaf(n);
  co_return first + co_await shared_parent(n);
}

static Task await_twice(Task (*child)(long), long n) {
  Token token;
  long first = co_await child(n);
  co_return first + co_await child(n + 1);
}

static long sum_first(Numbers numbers, long most) {
  long sum = 0;
  for (; most > 0; --most) {
    numbers.h.resume();
    if (numbers.h.done())
      break;
    Numbers::promise_type &promise = numbers.h.promise();
    CHECK(decltype(numbers.h)::from_promise(promise) == numbers.h,
          "the promise leads to another frame");
    sum += promise.value;
  }
  numbers.h.destroy();
  return sum;
}

// Returns -1 if the task is abandoned.
static long run(Task task, int most_resumes) {
  for (parked = task.h; most_resumes > 0 && !task.h.done(); --most_resumes)
    parked.resume();
  return task.h.done() ? task.h.promise().value : -1;
}

extern const Party PARTY = {NAME_OF(PARTY), squares,   compute,
                            await_twice,    sum_first, run};
