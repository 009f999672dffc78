// The routes by which an address escapes. load() returns the address that
// store() last received for the same Id.
#ifndef FUZZ_CHANNELS_H
#define FUZZ_CHANNELS_H

#include "opaque.h"

#include <cstdio>

constexpr int MaxCoroutineCount = 64;

struct GlobalChannel {
  static inline void *Addresses[MaxCoroutineCount];
  static void store(int Id, void *Address) noexcept { Addresses[Id] = Address; }
  static void *load(int Id) noexcept { return Addresses[Id]; }
};

struct HeapChannel {
  static inline void **Addresses;
  static void allocate() noexcept {
    Addresses =
        static_cast<void **>(poolAllocate(sizeof(void *) * MaxCoroutineCount));
  }
  static void store(int Id, void *Address) noexcept { Addresses[Id] = Address; }
  static void *load(int Id) noexcept { return Addresses[Id]; }
};

struct OpaqueChannel : GlobalChannel {
  static void store(int Id, void *Address) noexcept {
    hidden(GlobalChannel::store)(Id, Address);
  }
};

struct OutOfLineChannel : GlobalChannel {
  [[gnu::noinline]] static void store(int Id, void *Address) noexcept {
    Addresses[Id] = Address;
  }
};

struct AtomicChannel : GlobalChannel {
  static void store(int Id, void *Address) noexcept {
    __atomic_exchange_n(&Addresses[Id], Address, __ATOMIC_ACQ_REL);
  }
};

struct AssemblyChannel : GlobalChannel {
  static void store(int Id, void *Address) noexcept {
    asm("" : "+r"(Address));
    Addresses[Id] = Address;
  }
};

struct IntegerChannel {
  static inline u64 Complements[MaxCoroutineCount];
  static void store(int Id, void *Address) noexcept {
    Complements[Id] = ~reinterpret_cast<u64>(Address);
  }
  static void *load(int Id) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<void *>(~Complements[Id]);
  }
};

/// The size is opaque, so that the copy remains a memcpy.
struct MemcpyChannel {

  struct Message {
    u64 Header[3];
    void *Address;
  };
  static inline u8 Buffers[MaxCoroutineCount][sizeof(Message)];
  static void store(int Id, void *Address) noexcept {
    Message Sent = {{}, Address};
    __builtin_memcpy(Buffers[Id], &Sent, hidden(sizeof Sent));
  }
  static void *load(int Id) noexcept {
    Message Received;
    __builtin_memcpy(&Received, Buffers[Id], sizeof Received);
    return Received.Address;
  }
};

/// The C standard guarantees the round trip of %p.
struct TextChannel {
  static inline char Texts[MaxCoroutineCount][24];
  static void store(int Id, void *Address) noexcept {
    std::snprintf(Texts[Id], sizeof Texts[Id], "%p", Address);
  }
  static void *load(int Id) noexcept {
    void *Address = nullptr;
    std::sscanf(Texts[Id], "%p", &Address);
    return Address;
  }
};

#endif
