#include "../task.h"

Task parse(int text) { co_return text + 1; }
