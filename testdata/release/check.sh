#!/bin/sh
# Follows each way of getting Crafthost, in a scratch folder outside the checkout.
set -eu
self=$(cd "$(dirname "$0")" && pwd)/check.sh

fail() {
	echo "FAIL: $*" >&2
	exit 1
}

# says TEXT COMMAND… runs a command that must succeed, and print the text.
says() {
	text=$1 && shift
	output=$("$@") || fail "$*"
	case $output in *"$text"*) ;; *) fail "$* did not say '$text': $output" ;; esac
}

# refuses TEXT COMMAND… runs a command that must fail, and print the text.
refuses() {
	text=$1 && shift
	if output=$("$@" 2>&1); then fail "$* succeeded"; fi
	case $output in *"$text"*) ;; *) fail "$* did not say '$text': $output" ;; esac
}

serve() {
	crafthost serve --data d --listen 127.0.0.1:0 "$@" >>server.log 2>&1 &
	server=$!
	trap 'kill -9 $server' EXIT
}

crash() {
	trap - EXIT
	kill -9 "$server"
	wait "$server" 2>/dev/null || true
}

main_job() {
	printf 'Item,Cost\nRent,10\nFood,5\nTotal,=SUM(B2:B3)\n' >budget.csv
	serve
	says '"development": false' crafthost applications install --file "$prefix/share/crafthost/sheet.craftpkg" --enable --json --data d
	says 'word is on' crafthost applications enable word --data d
	crafthost doc create budget --app sheet --from budget.csv --data d
	echo '[{"kind":"cell.set","sheet":"Sheet1","cell":"B2","input":"42"}]' | crafthost doc apply budget --file - --data d
	crafthost doc export budget out.csv --data d
	says Total,47 cat out.csv
	crash
	serve
	crafthost doc export budget again.csv --data d
	cmp out.csv again.csv
	crash
	crafthost convert budget.csv converted.csv
	says Total,15 cat converted.csv
	craftpkg catalog check "$prefix/share/crafthost/catalog.json" "$prefix"/share/crafthost/*.craftpkg
}

own_application() {
	craftpkg new board
	craftpkg build board -o board.craftpkg
	serve
	says '[]' crafthost applications list --json --data d
	refuses 'trusts no package' crafthost applications install --file "$prefix/../sheet.craftpkg" --data d
	refuses 'craftpkg catalog add catalog.json' crafthost applications install --file board.craftpkg --data d
	crash
	craftpkg catalog add catalog.json board.craftpkg
	serve --catalog catalog.json
	crafthost applications install --file board.craftpkg --enable --data d
	crafthost doc create launch --app board --data d
	echo '[{"kind":"card.add","id":"venue","title":"Book a venue","column":"todo"}]' | crafthost doc apply launch --file - --data d
	says 'Book a venue' crafthost doc export launch - --format txt --data d
	crash
}

# within PREFIX JOB runs one of the jobs above in a new folder, with the commands under the prefix.
if [ "${1-}" = within ]; then
	prefix=$2 PATH=$2/bin:$PATH
	mkdir "$prefix.work" && cd "$prefix.work"
	"$3"
	exit
fi

# offline PREFIX runs the main job with an empty environment and, where the system can arrange it, only a loopback network.
offline() {
	set -- env -i PATH=/usr/bin:/bin HOME="$1.work" sh "$self" within "$1" main_job
	if unshare -rn ip link set lo up 2>/dev/null; then
		unshare -rn sh -c 'ip link set lo up && exec "$@"' sh "$@"
	else
		echo "This system makes no network namespace, so the job runs with the network in reach."
		"$@"
	fi
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset CRAFTHOST_SERVER CRAFTHOST_TOKEN CRAFTHOST_COMPONENT_PINS CRAFTHOST_COMPONENT_URL MAKEFLAGS
export npm_config_omit=dev npm_config_prefer_offline=true npm_config_audit=false npm_config_fund=false

# The files as they are now, committed or not.
git init -q --bare origin.git
set -- git --git-dir="$scratch/origin.git" -C "$(dirname "$self")/../.." --work-tree=. -c user.name=Test -c user.email=test@localhost -c commit.gpgsign=false
"$@" add -A
"$@" commit -q -m Snapshot
git clone -q "file://$scratch/origin.git" first

echo "== An unpacked archive runs the main job"
platform=$(go env GOHOSTOS)-$(go env GOHOSTARCH)
make -s -C first dist PLATFORMS="$platform" VERSION=test
(cd first/dist/release && says OK $(command -v sha256sum || echo shasum -a 256) -c SHA256SUMS)
tar -xzf "first/dist/release/crafthost-test-$platform.tar.gz"
unpacked=$scratch/crafthost-test-$platform
says 'crafthost version test' "$unpacked/bin/crafthost" --version
says 'craftpkg version test' "$unpacked/bin/craftpkg" --version
for part in 'Go go1' github.com/tetratelabs/wazero golang.org/x/text prosemirror-model; do
	grep -q "^==== $part" "$unpacked/share/doc/crafthost/THIRD-PARTY-LICENCES.txt" || fail "the licence of $part is missing"
done
for completion in bash-completion/completions/crafthost zsh/site-functions/_craftpkg fish/vendor_completions.d/crafthost.fish; do
	grep -q __complete "$unpacked/share/$completion" || fail "$completion completes nothing"
done
offline "$unpacked"

echo "== make install from a clone runs the main job"
(umask 077 && git clone -q "file://$scratch/origin.git" another/second && make -s -C another/second install PREFIX="$scratch/my prefix")
rm -rf another
offline "$scratch/my prefix"

echo "== The two clones built identical pins"
cmp "$unpacked/share/crafthost/catalog.json" "my prefix/share/crafthost/catalog.json"

echo "== go install gives a host that trusts nothing, and runs a new application once it is pinned"
# With the settings of make build, Go reuses what it has compiled.
(cd first && mv dist/sheet.craftpkg .. && git clean -qfdx && GOBIN="$scratch/go/bin" CGO_ENABLED=0 go install -trimpath ./cmd/crafthost ./cmd/craftpkg)
sh "$self" within "$scratch/go" own_application

echo PASS
