// A library in another link namespace has its own C library, whose first key
// aliases the program's. Its coroutines must not change that key's value.
//
// RUN: %cached_cxx %permanent_library %S/Inputs/library.cpp -o %t.so
// RUN: %stock_cxx -O1 %s -o %t && %t %t.so

#include "../support/test_support.h"
#include <dlfcn.h>
#include <pthread.h>

int main(int, char **argv) {
  static char thread_state[4096];
  pthread_key_t key;
  pthread_key_create(&key, nullptr);
  pthread_setspecific(key, thread_state);
  void *library = dlmopen(LM_ID_NEWLM, argv[1], RTLD_NOW);
  CHECK(library, "%s", dlerror());
  reinterpret_cast<void (*)()>(dlsym(library, "run_jobs"))();
  dlclose(library);
  CHECK(pthread_getspecific(key) == thread_state, "the key's value changed");
  for (char byte : thread_state)
    CHECK(byte == 0, "thread_state was overwritten");
}
