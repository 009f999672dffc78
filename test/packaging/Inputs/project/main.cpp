#include "task.h"

extern "C" int checksum(int value);
extern "C" const int answer;

static Task serve(int key) { co_return load(key).get() + parse(key).get(); }

int main() { return checksum(serve(4).get()) == answer ? 0 : 1; }
