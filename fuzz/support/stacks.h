// Stacks that become inaccessible once their function has ended.
#ifndef FUZZ_STACKS_H
#define FUZZ_STACKS_H

/// Calls Callee on a new stack, and passes on what it throws.
void callOnFreshStack(void (*Callee)(void *), void *Argument);

#endif
