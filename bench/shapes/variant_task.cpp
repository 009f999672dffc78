// A page renderer on a task that is its own awaiter and keeps its result, often
// a string, in a std::variant.
// small-size: 60
#include "../workloads/bench.hpp"

#include <coroutine>
#include <exception>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

template <class T> class [[nodiscard]] async {
public:
  struct promise_type;
  using handle = std::coroutine_handle<promise_type>;

  struct promise_type {
    std::variant<std::monostate, T, std::exception_ptr> result;
    std::coroutine_handle<> caller = std::noop_coroutine();

    async get_return_object() noexcept {
      return async(handle::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    auto final_suspend() noexcept {
      struct to_caller : std::suspend_always {
        std::coroutine_handle<> caller;
        std::coroutine_handle<> await_suspend(handle) const noexcept {
          return caller;
        }
      };
      return to_caller{{}, caller};
    }
    template <class U = T> void return_value(U &&value) {
      result.template emplace<1>(std::forward<U>(value));
    }
    void unhandled_exception() {
      result.template emplace<2>(std::current_exception());
    }
  };

  async(async &&other) noexcept : frame_(std::exchange(other.frame_, {})) {}
  ~async() {
    if (frame_)
      frame_.destroy();
  }

  bool await_ready() const noexcept { return false; }
  handle await_suspend(std::coroutine_handle<> caller) noexcept {
    frame_.promise().caller = caller;
    return frame_;
  }
  T await_resume() {
    auto &result = frame_.promise().result;
    if (auto *error = std::get_if<2>(&result))
      std::rethrow_exception(*error);
    return std::get<1>(std::move(result));
  }

  void start() { frame_.resume(); }

private:
  explicit async(handle frame) noexcept : frame_(frame) {}
  handle frame_;
};

class database {
public:
  struct query : std::suspend_always {
    database &owner;
    u64 key;
    std::coroutine_handle<> waiter = nullptr;
    query *next = nullptr;

    void await_suspend(std::coroutine_handle<> self) noexcept {
      waiter = self;
      next = std::exchange(owner.pending_, this);
    }
    u64 await_resume() const noexcept { return key; }
  };

  query select(u64 key) noexcept { return {{}, *this, key}; }

  void answer_all() {
    while (query *batch = std::exchange(pending_, nullptr))
      while (batch) {
        query *answered = std::exchange(batch, batch->next);
        answered->key = mix(answered->key, 11);
        answered->waiter.resume();
      }
  }

private:
  query *pending_ = nullptr;
};

struct account {
  u64 id;
  std::string name;
};

async<account> load_account(database &db, u64 id) {
  u64 row = co_await db.select(id);
  if (row % 512 == 0)
    throw std::out_of_range("no such account");
  co_return account{
      row, std::string(3 + row % 6, static_cast<char>('a' + row % 26))};
}

async<bool> may_view(u64 viewer, const account &author) {
  co_return (viewer ^ author.id) % 8 != 0;
}

async<std::string> render_comment(database &db, u64 viewer, u64 comment) {
  account author = co_await load_account(db, comment);
  if (!co_await may_view(viewer, author))
    co_return "[hidden]";
  co_return '<' + std::move(author.name) + '>';
}

async<u64> render_page(database &db, u64 viewer, std::string &out) {
  u64 thread = co_await db.select(viewer);
  out.clear();
  for (u64 i = 0; i < 4; ++i) {
    try {
      out += co_await render_comment(db, viewer, thread + i);
    } catch (const std::out_of_range &) {
      out += "[deleted]";
    }
  }
  co_return hash_bytes(out);
}

async<u64> browse(database &db, u64 viewer, u64 pages) {
  std::string out;
  u64 digest = 0;
  for (u64 i = 0; i < pages; ++i)
    digest = mix(digest, co_await render_page(db, viewer << 32 | i, out));
  co_return digest;
}

int main(int argc, char **argv) {
  u64 pages = size_argument(argc, argv, 15'000), checksum = 0;
  database db;
  std::vector<async<u64>> viewers;
  viewers.reserve(40);
  for (u64 id = 0; id < 40; ++id)
    viewers.emplace_back(browse(db, id, pages)).start();
  db.answer_all();
  for (auto &viewer : viewers)
    checksum = mix(checksum, viewer.await_resume());
  return report(checksum);
}
