// task_chain as one state machine per client, still dispatched through a run
// queue.
#include <utility>

#include "bench.hpp"

struct client;
client *head, *tail;
u64 checksum;

struct client {
  void (*resume)(client *);
  client *next;
  u64 request, left, key, first_row;

  u64 row() const { return mix(mix((key >> 4) * 8, 1) + (key >> 4), key); }
  void find_row(u64 wanted, void (*then)(client *)) {
    key = wanted, resume = then, next = nullptr;
    (head ? tail->next : head) = this;
    tail = this;
  }
  void start() {
    left-- ? find_row(mix(request, 2), after_first) : delete this;
  }
  void finish(u64 result) {
    checksum = mix(checksum, result ^ request++);
    start();
  }
  static void after_first(client *self) {
    u64 row = self->first_row = self->row();
    row % 4 == 0 ? self->find_row(row, after_second) : self->finish(row);
  }
  static void after_second(client *self) {
    self->finish(self->first_row + self->row());
  }
};

int main(int argc, char **argv) {
  u64 requests = size_argument(argc, argv, 70'000);
  for (u64 id = 0; id < 64; ++id)
    (new client{nullptr, nullptr, id << 32, requests, 0, 0})->start();
  while (head) {
    client *ready = std::exchange(head, head->next);
    ready->resume(ready);
  }
  return report(checksum);
}
