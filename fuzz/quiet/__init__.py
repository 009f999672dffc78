"""Generates chains of lazy tasks whose hot paths call nothing."""
