"""Generates C++ coroutine programs that have no undefined behaviour."""
