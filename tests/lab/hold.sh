#!/bin/sh
# hold MIB SECONDS: keep that much memory resident. dd fills its buffer, then blocks on the pipe.
# shellcheck disable=SC2216
dd if=/dev/zero bs="$1M" count=1 iflag=fullblock status=none 2>/dev/null | sleep "$2"
