// Loads and unloads library.cpp.
#pragma once

#include "../../support/test_support.h"
#include <dlfcn.h>

struct Library {
  const char *path;
  void *handle;
  void (*run_jobs)();

  explicit Library(const char *path)
      : path(path), handle(dlopen(path, RTLD_NOW)) {
    CHECK(handle, "%s", dlerror());
    run_jobs = reinterpret_cast<void (*)()>(dlsym(handle, "run_jobs"));
  }

  void unload() const {
    dlclose(handle);
    CHECK(!dlopen(path, RTLD_NOW | RTLD_NOLOAD), "%s is still loaded", path);
  }
};
