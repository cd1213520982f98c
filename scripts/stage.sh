#!/bin/sh
# stage.sh OS-ARCH FOLDER LINKER-FLAGS ARCHIVE… lays out one platform's release as an install prefix, after `make build`.
# The commands report $VERSION, if it is set.
set -eu
export GOOS="${1%-*}" GOARCH="${1#*-}" CGO_ENABLED=0
stage=$2 flags=$3
shift 3
share=$stage/share

rm -rf "$stage"
mkdir -p "$stage/bin" "$share/crafthost" "$share/doc/crafthost" \
	"$share/bash-completion/completions" "$share/zsh/site-functions" "$share/fish/vendor_completions.d"
go build -trimpath -ldflags "-s $flags -X $(go list -m)/internal/usage.release=${VERSION-}" -o "$stage/bin/" ./cmd/crafthost ./cmd/craftpkg
cp "$@" dist/catalog.json "$share/crafthost"
cp -R LICENSE ./*.md docs "$share/doc/crafthost"
scripts/licences.sh >"$share/doc/crafthost/THIRD-PARTY-LICENCES.txt"
for command in crafthost craftpkg; do
	"dist/$command" completion bash >"$share/bash-completion/completions/$command"
	"dist/$command" completion zsh >"$share/zsh/site-functions/_$command"
	"dist/$command" completion fish >"$share/fish/vendor_completions.d/$command.fish"
done
chmod -R u=rwX,go=rX "$stage"
