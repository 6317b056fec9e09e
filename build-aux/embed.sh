#!/bin/sh
# Usage: embed.sh SRCDIR FILE...
# Prints the C table behind src/util/resource.h.
set -eu
cd "$1"
shift
echo '#include "util/resource.h"'
number=0
for file; do
    number=$((number + 1))
    echo "static const unsigned char text${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done
echo 'const resource resource_table[] = {'
number=0
for file; do
    number=$((number + 1))
    echo "{\"$file\", (const char *)text$number},"
done
echo '{0, 0}};'
