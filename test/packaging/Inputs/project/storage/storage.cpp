#include "../task.h"

Task load(int key) { co_return key *key; }
