"""Small coroutines whose types, linkage, callers and owners vary."""
