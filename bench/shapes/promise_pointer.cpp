// Game scripts stepped once a tick. A routine holds a std::unique_ptr to its
// promise, and promises link to each other; no handle is ever stored.
// small-size: 400
#include "../workloads/bench.hpp"

#include <coroutine>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

struct routine_state;

// One script's place: the innermost routine that waits for the next tick.
struct fiber {
  routine_state *current = nullptr;
};

struct routine_state {
  using handle = std::coroutine_handle<routine_state>;

  struct destroyer {
    void operator()(routine_state *state) const noexcept {
      state->frame().destroy();
    }
  };
  using owner = std::unique_ptr<routine_state, destroyer>;

  struct leave : std::suspend_always {
    std::coroutine_handle<> await_suspend(handle self) noexcept {
      routine_state &state = self.promise();
      state.thread->current = state.caller;
      if (state.caller)
        return state.caller->frame();
      return std::noop_coroutine();
    }
  };

  fiber *thread = nullptr;
  routine_state *caller = nullptr;
  std::exception_ptr error;
  int result = 0;

  handle frame() noexcept { return handle::from_promise(*this); }

  struct routine get_return_object() noexcept;
  std::suspend_always initial_suspend() noexcept { return {}; }
  leave final_suspend() noexcept { return {}; }
  void return_value(int value) noexcept { result = value; }
  void unhandled_exception() noexcept { error = std::current_exception(); }
};

struct [[nodiscard]] routine {
  using promise_type = routine_state;
  routine_state::owner state;

  void attach(fiber &thread) const noexcept {
    state->thread = &thread;
    thread.current = state.get();
  }
};

inline routine routine_state::get_return_object() noexcept {
  return {owner(this)};
}

inline auto operator co_await(const routine &callee) noexcept {
  struct enter : std::suspend_always {
    routine_state *callee;
    routine_state::handle await_suspend(routine_state::handle self) noexcept {
      callee->caller = &self.promise();
      callee->thread = self.promise().thread;
      callee->thread->current = callee;
      return callee->frame();
    }
    int await_resume() const {
      if (callee->error)
        std::rethrow_exception(callee->error);
      return callee->result;
    }
  };
  return enter{{}, callee.state.get()};
}

using next_tick = std::suspend_always;

struct actor {
  int x = 0, y = 0, stamina = 20;
  u64 seed = 0;
  fiber script;

  int roll(int sides) {
    return static_cast<int>((seed = mix(seed, 9)) >> 40) % sides;
  }
};

routine wait(int ticks) {
  for (int i = 0; i < ticks; ++i)
    co_await next_tick{};
  co_return ticks;
}

routine step(actor &self, int &axis, int goal) {
  axis += axis < goal ? 1 : -1;
  --self.stamina;
  co_return co_await wait(self.stamina > 0 ? 1 : 2);
}

routine walk_to(actor &self, int x, int y) {
  int ticks = 0;
  while (self.x != x)
    ticks += co_await step(self, self.x, x);
  while (self.y != y)
    ticks += co_await step(self, self.y, y);
  co_return ticks;
}

routine search_room(actor &self) {
  int spots[12];
  for (int &spot : spots)
    spot = self.roll(16);
  escape(spots);
  int loot = 0;
  for (int spot : spots)
    if (spot < 2)
      loot += co_await wait(spot) + 1;
  co_return loot;
}

// Never ends: the script is destroyed wherever the last tick left it.
routine patrol(actor &self, u64 &checksum) {
  for (;;) {
    int x = self.roll(4), y = self.roll(4);
    int ticks = co_await walk_to(self, x, y);
    int loot = co_await search_room(self);
    self.stamina += 3 * co_await wait(1);
    checksum = mix(checksum, ticks * 64 + loot);
  }
}

int main(int argc, char **argv) {
  u64 ticks = size_argument(argc, argv, 120'000), checksum = 0;
  std::vector<actor> actors(64);
  std::vector<routine> scripts;
  scripts.reserve(actors.size());
  for (actor &guard : actors) {
    guard.seed = scripts.size();
    scripts.emplace_back(patrol(guard, checksum)).attach(guard.script);
  }
  for (u64 tick = 0; tick < ticks; ++tick)
    for (actor &guard : actors)
      guard.script.current->frame().resume();
  return report(checksum);
}
