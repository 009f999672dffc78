"""Programs that discard a stack or an arena while coroutines created there are in use."""
