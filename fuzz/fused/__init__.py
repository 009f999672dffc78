"""Generates small generators, and owners that they can be fused into."""
