"""What `fermata-bt` and `fermata-tasks` do in both gdb and lldb.

It reads only memory, symbols and debug information, so it works on a core file too.
"""
