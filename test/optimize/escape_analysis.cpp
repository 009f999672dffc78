// A frame goes onto a stack, or into a frame from an arena, only if no pointer
// into it escapes. Each function here is external, so none has static storage.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O2 -stdlib=libc++ %s -o %t && %t

#include "../support/library.h"
#include <atomic>
#include <cstdint>

static const void *volatile escaped_pointer;
static volatile std::uintptr_t escaped_integer;
static void (*volatile opaque_callee)(const void *) noexcept =
    [](const void *) noexcept {};

static Generator count_to(long limit) {
  for (long value = 1; value <= limit; ++value) {
    opaque_callee(nullptr);
    co_yield value;
  }
}

template <class Function>
[[gnu::always_inline]] static long sum_with(long limit, Function inspect) {
  Generator values = count_to(limit);
  inspect(values.h);
  long total = 0;
  for (const long value : values)
    total += value;
  return total;
}

#define DEFINE_OWNER(name, ...)                                                \
  [[gnu::noinline]] long name(long limit) {                                    \
    return sum_with(limit, [&]([[maybe_unused]] Generator::Handle handle) {    \
      __VA_ARGS__;                                                             \
    });                                                                        \
  }

// These frames do not escape.

struct Holder {
  void *padding, *address;
};
[[gnu::noinline]] static void copy_holder(Holder &to, const Holder &from) {
  to = from;
}

DEFINE_OWNER(call_opaque_function, opaque_callee(nullptr))
DEFINE_OWNER(leak_other_member, {
  Holder copy;
  copy_holder(copy, {nullptr, handle.address()});
  escaped_pointer = copy.padding;
})

// A loop that only advances does not read the members before its start.
struct Record {
  void *address;
  unsigned char text[16];
};
[[gnu::noinline]] static void hash_text(const Record &record) {
  std::uintptr_t hash = 0;
  for (const unsigned char *cursor = record.text; *cursor; ++cursor)
    hash = hash * 31 + *cursor;
  escaped_integer = hash;
}
DEFINE_OWNER(hash_later_member, hash_text({handle.address(), "text"}))

static Generator double_values(Generator source) {
  for (const long value : source)
    co_yield 2 * value;
}

[[gnu::noinline]] long sum_pipeline(long limit) {
  long total = 0;
  for (const long value : double_values(count_to(limit)))
    total += value;
  return total;
}

// These do.

static void *outside_slot;
static std::atomic<void *> atomic_slot;

DEFINE_OWNER(store_handle, escaped_pointer = handle.address())
DEFINE_OWNER(pass_promise, opaque_callee(&handle.promise()))
DEFINE_OWNER(exchange_handle, (void)atomic_slot.exchange(handle.address()))
DEFINE_OWNER(
    store_tagged_integer,
    escaped_integer = reinterpret_cast<std::uintptr_t>(handle.address()) | 1)
DEFINE_OWNER(
    store_relative_offset,
    escaped_integer = reinterpret_cast<std::uintptr_t>(handle.address()) -
                      reinterpret_cast<std::uintptr_t>(&outside_slot))
DEFINE_OWNER(pass_container, {
  const Holder holder{nullptr, handle.address()};
  opaque_callee(&holder);
})
DEFINE_OWNER(leak_copied_member, {
  Holder copy;
  copy_holder(copy, {nullptr, handle.address()});
  escaped_pointer = copy.address;
})
DEFINE_OWNER(leak_array_element, {
  void *addresses[8] = {};
  addresses[limit] = handle.address();
  escaped_pointer = addresses[opaque(3)];
})

// These loops reach the address after many iterations.
template <int Step>
[[gnu::noinline]] static void publish_nonnull_word(void *const *cursor) {
  while (!*cursor)
    cursor += Step;
  escaped_pointer = *cursor;
}
DEFINE_OWNER(scan_forward, {
  void *words[32] = {};
  words[31] = handle.address();
  publish_nonnull_word<1>(words);
})
DEFINE_OWNER(scan_backward, {
  void *words[32] = {handle.address()};
  publish_nonnull_word<-1>(words + 31);
})

[[gnu::noinline]] long pass_yielded_reference(long limit) {
  Generator values = count_to(limit);
  long total = 0;
  for (const long value : values) {
    opaque_callee(values.h.promise().current);
    total += value;
  }
  return total;
}

static Generator publish_local(long limit) {
  long local = limit;
  escaped_pointer = &local;
  co_yield 1;
  co_yield local;
}

static Generator forward_values(long limit) {
  for (const long value : publish_local(limit))
    co_yield value;
}

[[gnu::noinline]] long own_parent_of_escaping_child(long limit) {
  long total = 0;
  for (const long value : forward_values(limit))
    total += value;
  return total;
}

// Only the outer frame escapes, through a local.
static Generator publish_local_and_forward(Generator &source) {
  long local = 0;
  escaped_pointer = &local;
  for (const long value : source)
    co_yield value + local;
}

[[gnu::noinline]] long pass_source_to_escaping_stage(long limit) {
  Generator source = count_to(limit);
  long total = 0;
  for (const long value : publish_local_and_forward(source))
    total += value;
  return total;
}

// A parent whose allocator might be an arena.

struct PoolFrame {
  [[gnu::noinline]] static void *operator new(std::size_t size) {
    return ::operator new(size);
  }
  static void operator delete(void *block) { ::operator delete(block); }
};

template <class Frame>
[[gnu::noinline]] static BasicGenerator<Frame> forward_escaping(long limit) {
  for (const long value : publish_local(limit))
    co_yield value;
}

[[gnu::noinline]] static BasicGenerator<PoolFrame> forward_private(long limit) {
  for (const long value : count_to(limit))
    co_yield value;
}

template <class Range> static long sum_values(Range values) {
  long total = 0;
  for (const long value : values)
    total += value;
  return total;
}

int main() {
  const long limit = opaque(3);
  EXPECT(call_opaque_function(limit), 6, 0);
  EXPECT(leak_other_member(limit), 6, 0);
  EXPECT(hash_later_member(limit), 6, 0);
  EXPECT(sum_pipeline(limit), 12, 0);

  EXPECT(store_handle(limit), 6, 1);
  EXPECT(pass_promise(limit), 6, 1);
  EXPECT(exchange_handle(limit), 6, 1);
  EXPECT(store_tagged_integer(limit), 6, 1);
  EXPECT(store_relative_offset(limit), 6, 1);
  EXPECT(pass_container(limit), 6, 1);
  EXPECT(leak_copied_member(limit), 6, 1);
  EXPECT(leak_array_element(limit), 6, 1);
  EXPECT(scan_forward(limit), 6, 1);
  EXPECT(scan_backward(limit), 6, 1);
  EXPECT(pass_yielded_reference(limit), 6, 1);
  EXPECT(pass_source_to_escaping_stage(limit), 6, 1);
  EXPECT(own_parent_of_escaping_child(limit), 4, 1);

  EXPECT(sum_values(forward_escaping<PoolFrame>(limit)), 4, 2);
  EXPECT(sum_values(forward_escaping<CountedFrame>(limit)), 4, 1);
  EXPECT(sum_values(forward_private(limit)), 6, 1);

  // In main, a frame that escapes has static storage.
  EXPECT(sum_with(limit,
                  [](Generator::Handle handle) {
                    escaped_pointer = handle.address();
                  }),
         6, 0);
}
