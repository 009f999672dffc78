"""Generates LLVM IR modules for the retcon, retcon.once and async ABIs."""
