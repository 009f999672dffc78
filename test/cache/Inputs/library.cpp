// A shared library with cached frames.
#include "job.h"

extern "C" void run_jobs() { burst(job<6>, 10); }
