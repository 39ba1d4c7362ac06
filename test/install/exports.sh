#!/bin/bash
# usage: exports.sh LIBRARY VERSION_SCRIPT
# The runtime exports exactly what its version script lists, and needs only libc, libelf and zlib.
set -euo pipefail
export LC_ALL=C

listed=$(sed -nE 's/^ +([A-Za-z_][A-Za-z0-9_]*);$/\1/p' "$2" | sort)
exported=$(nm --dynamic --defined-only --format=just-symbols "$1" | sort)
grep -qx clIcdGetPlatformIDsKHR <<<"$exported"
diff --label listed --label exported -u <(echo "$listed") <(echo "$exported")
if grep '^acl_' <<<"$exported"; then
    echo "names that start with acl_ belong to the POSIX library libacl"
    exit 1
fi

needed=$(readelf --dynamic "$1" | sed -nE 's/.*\(NEEDED\).*\[(.*)\]/\1/p')
if grep -vE '^(libc|libm|libdl|libpthread|libelf|libz)\.so|^ld-linux' <<<"$needed"; then
    echo "the runtime must not need those libraries"
    exit 1
fi
