#include "../task.h"

int main() { return parse(-1).get(); }
