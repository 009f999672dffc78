// lookup_prefetch as a state machine per lane, still dispatched through a run
// queue.
#include <utility>
#include <vector>

#include "bench.hpp"

struct lane;
lane *head, *tail;
std::vector<unsigned> keys;
u64 lookups, sum;

struct lane {
  void (*resume)(lane *);
  lane *next;
  u64 id, done, length;
  const unsigned *base;
  unsigned wanted;

  void probe() {
    __builtin_prefetch(base + length / 2);
    next = nullptr;
    (head ? tail->next : head) = this;
    tail = this;
  }
  void start() {
    if (done == lookups)
      return delete this;
    wanted = mix(id, done++ << 4) % (3 << 22);
    base = keys.data(), length = keys.size();
    probe();
  }
  static void step(lane *self) {
    u64 half = self->length / 2;
    self->base += (self->base[half] <= self->wanted) * half;
    self->length -= half;
    if (self->length > 1)
      return self->probe();
    sum += self->base - keys.data();
    self->start();
  }
};

int main(int argc, char **argv) {
  lookups = size_argument(argc, argv, 80'000);
  keys.resize(1 << 22);
  for (unsigned i = 0; i < keys.size(); ++i)
    keys[i] = 3 * i;
  for (u64 id = 0; id < 16; ++id)
    (new lane{lane::step, nullptr, id, 0, 0, nullptr, 0})->start();
  while (head) {
    lane *ready = std::exchange(head, head->next);
    escape(ready);
    ready->resume(ready);
  }
  return report(sum);
}
