#!/bin/sh
# Runs govulncheck, given as $1, on the Go code. Without its database it says that it skipped, and why.
set -eu
database=${GOVULNDB:-https://vuln.go.dev}

if ! cause=$(curl --fail --silent --show-error --location --max-time 30 --output /dev/null "$database/index/db.json" 2>&1); then
	echo "SKIPPED: govulncheck checked nothing, because $database cannot be reached: $cause" >&2
	exit 0
fi
exec "$1" -db "$database" ./...
