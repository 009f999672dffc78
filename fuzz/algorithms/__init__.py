"""Coroutine bodies that use the standard library on local objects."""
