// A news feed that gathers its parts with a variadic when_all, which drives a
// tuple of unlike tasks through helper coroutines, all under one sync_wait.
// small-size: 4
#include "../workloads/bench.hpp"

#include <array>
#include <coroutine>
#include <cstddef>
#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

template <class Promise> class unique_frame {
public:
  explicit unique_frame(Promise &promise) noexcept
      : handle_(std::coroutine_handle<Promise>::from_promise(promise)) {}
  unique_frame(unique_frame &&other) noexcept
      : handle_(std::exchange(other.handle_, {})) {}
  ~unique_frame() {
    if (handle_)
      handle_.destroy();
  }
  std::coroutine_handle<Promise> get() const noexcept { return handle_; }

private:
  std::coroutine_handle<Promise> handle_;
};

template <class T> struct [[nodiscard]] task {
  struct promise_type {
    std::coroutine_handle<> continuation = std::noop_coroutine();
    std::optional<T> value;
    std::exception_ptr error;

    struct final_awaiter : std::suspend_always {
      auto await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().continuation;
      }
    };
    task get_return_object() noexcept { return task(*this); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    final_awaiter final_suspend() noexcept { return {}; }
    void return_value(T result) { value.emplace(std::move(result)); }
    void unhandled_exception() noexcept { error = std::current_exception(); }
    T take() {
      if (error)
        std::rethrow_exception(error);
      return std::move(*value);
    }
  };
  struct ready_awaiter : std::suspend_always {
    std::coroutine_handle<promise_type> child;
    auto await_suspend(std::coroutine_handle<> parent) const noexcept {
      child.promise().continuation = parent;
      return child;
    }
  };
  struct value_awaiter : ready_awaiter {
    T await_resume() const { return this->child.promise().take(); }
  };

  explicit task(promise_type &promise) noexcept : frame(promise) {}
  ready_awaiter when_ready() const noexcept { return {{}, frame.get()}; }
  value_awaiter operator co_await() && noexcept { return {when_ready()}; }
  T result() { return frame.get().promise().take(); }

  unique_frame<promise_type> frame;
};

struct latch {
  std::size_t pending = 0;
  std::coroutine_handle<> waiter;
};

struct branch {
  struct promise_type {
    latch *join = nullptr;

    struct arrive : std::suspend_always {
      std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        latch &join = *self.promise().join;
        return --join.pending == 0 ? join.waiter : std::noop_coroutine();
      }
    };
    branch get_return_object() noexcept { return branch(*this); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    arrive final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::terminate(); }
  };
  explicit branch(promise_type &promise) noexcept : frame(promise) {}
  unique_frame<promise_type> frame;
};

template <class T> branch watch(task<T> &work) { co_await work.when_ready(); }

template <class Branches> struct run_all : std::suspend_always {
  explicit run_all(Branches &all) : branches(all) {}
  bool await_suspend(std::coroutine_handle<> self) {
    // The extra count stops a branch from resuming us inside this loop.
    join = {branches.size() + 1, self};
    for (branch &each : branches) {
      each.frame.get().promise().join = &join;
      each.frame.get().resume();
    }
    return --join.pending != 0;
  }
  Branches &branches;
  latch join;
};

template <class... Ts> task<std::tuple<Ts...>> when_all(task<Ts>... work) {
  std::array<branch, sizeof...(Ts)> branches{watch(work)...};
  co_await run_all(branches);
  co_return std::tuple<Ts...>{work.result()...};
}

struct backend {
  std::vector<std::coroutine_handle<>> sent;

  auto call(u64 request) noexcept {
    struct awaiter {
      backend *link;
      u64 request;
      // A quarter of the replies are cached.
      bool await_ready() const noexcept { return request % 4 == 0; }
      void await_suspend(std::coroutine_handle<> self) const {
        link->sent.push_back(self);
      }
      u64 await_resume() const noexcept { return mix(request, 7); }
    };
    return awaiter{this, request};
  }
};

template <class T> T sync_wait(backend &link, task<T> root) {
  root.frame.get().resume();
  std::vector<std::coroutine_handle<>> answered;
  while (!root.frame.get().done()) {
    answered.swap(link.sent);
    for (auto caller : answered)
      caller.resume();
    answered.clear();
  }
  return root.result();
}

task<std::string> display_name(backend &link, u64 user) {
  u64 record = co_await link.call(user);
  co_return "user" + std::to_string(record % 10'000);
}

task<unsigned> count_likes(backend &link, u64 post) {
  u64 shard = co_await link.call(post);
  u64 count = co_await link.call(shard);
  co_return static_cast<unsigned>(count % 500);
}

task<u64> pick_advert(backend &link, u64 user) {
  u64 bid = co_await link.call(~user);
  if (bid % 101 == 0)
    throw std::runtime_error("no bids");
  co_return bid;
}

task<u64> render_post(backend &link, u64 post) {
  u64 author = co_await link.call(post);
  auto [name, likes] =
      co_await when_all(display_name(link, author), count_likes(link, post));
  co_return mix(hash_bytes(name), likes);
}

task<u64> render_feed(backend &link, u64 user) {
  auto [name, top, latest, advert] = co_await when_all(
      display_name(link, user), render_post(link, mix(user, 1)),
      render_post(link, mix(user, 2)), pick_advert(link, user));
  co_return mix(mix(hash_bytes(name), top), latest ^ advert);
}

task<u64> reader(backend &link, u64 user, u64 visits) {
  u64 digest = user;
  for (u64 visit = 0; visit < visits; ++visit) {
    try {
      u64 page = co_await render_feed(link, mix(user << 32, visit));
      digest = mix(digest, page);
    } catch (const std::runtime_error &failure) {
      digest = mix(digest, hash_bytes(failure.what()));
    }
  }
  co_return digest;
}

task<u64> serve(backend &link, u64 users, u64 visits) {
  std::vector<task<u64>> readers;
  readers.reserve(users);
  for (u64 user = 0; user < users; ++user)
    readers.push_back(reader(link, user, visits));
  std::vector<branch> branches;
  branches.reserve(users);
  for (auto &each : readers)
    branches.push_back(watch(each));
  co_await run_all(branches);
  u64 checksum = 0;
  for (auto &each : readers)
    checksum = mix(checksum, each.result());
  co_return checksum;
}

int main(int argc, char **argv) {
  u64 visits = size_argument(argc, argv, 1'500);
  backend link;
  return report(sync_wait(link, serve(link, 128, visits)));
}
