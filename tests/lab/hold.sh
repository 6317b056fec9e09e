#!/bin/sh
# hold MIB SECONDS: keep that much memory resident. dd fills its buffer, then blocks on the pipe.
# The seconds count from its first byte, however long the filling takes.
dd if=/dev/zero bs="$1M" count=1 iflag=fullblock status=none 2>/dev/null | {
    head -c 1 >/dev/null
    exec sleep "$2"
}
