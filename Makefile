MODULE := github.com/crafthost/crafthost
APPLICATIONS := $(patsubst packages/%/craftpkg.yaml,%,$(wildcard packages/*/craftpkg.yaml))
ARCHIVES := $(APPLICATIONS:%=dist/%.craftpkg)
GO_BUILD := CGO_ENABLED=0 go build -trimpath
WITH_CATALOG = -X $(MODULE)/catalog.builtIn=$$(base64 < dist/catalog.json | tr -d '\n')

PREFIX ?= /usr/local
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
NATIVE := $(shell go env GOHOSTOS)-$(shell go env GOHOSTARCH)
SHA256SUM = $(shell command -v sha256sum || echo shasum -a 256)

LINT_VERSION := v2.15.0
LINT := .tools/golangci-lint-$(LINT_VERSION)/golangci-lint
VULNCHECK_VERSION := v1.10.0
VULNCHECK := .tools/govulncheck-$(VULNCHECK_VERSION)/govulncheck
PERCENT ?= 100
SEED ?= 1
TEST_GUESTS = $(sort $(dir $(shell find . -name node_modules -prune -o -path '*/testdata/*' -name '*.go' -print)))

# Go's build cache knows what is out of date, so the files in dist are always remade.
.PHONY: build dist install run test test-release e2e soak soak-faults soak-editors race vulncheck browser postgres lint bench clean dist/craftpkg $(ARCHIVES) dist/catalog.json dist/crafthost

build: dist/crafthost

dist/craftpkg:
	$(GO_BUILD) -o $@ ./cmd/craftpkg

node_modules: package-lock.json
	npm ci --ignore-scripts
	touch $@

$(ARCHIVES): dist/%.craftpkg: dist/craftpkg node_modules
	dist/craftpkg build packages/$* -o $@

dist/catalog.json: $(ARCHIVES)
	rm -f $@
	dist/craftpkg catalog add $@ $(ARCHIVES)

dist/crafthost: dist/catalog.json
	$(GO_BUILD) -ldflags "$(WITH_CATALOG)" -o $@ ./cmd/crafthost

# One platform's files, laid out as an install prefix.
stage-%: build
	scripts/stage.sh $* dist/stage/$* "$(WITH_CATALOG)" $(ARCHIVES)

dist: $(PLATFORMS:%=stage-%)
	rm -rf dist/release
	mkdir dist/release
	for platform in $(PLATFORMS); do \
		name=crafthost-$(VERSION)-$$platform && rm -rf dist/stage/$$name && cp -Rp dist/stage/$$platform dist/stage/$$name && \
		tar --owner=0 --group=0 --numeric-owner -C dist/stage -czf dist/release/$$name.tar.gz $$name && rm -rf dist/stage/$$name || exit; \
	done
	cp $(ARCHIVES) dist/catalog.json dist/release
	cd dist/release && $(SHA256SUM) *.tar.gz *.craftpkg catalog.json > SHA256SUMS

# Unlike cp, install can replace a binary that is running.
install: stage-$(NATIVE)
	umask 022 && (cd dist/stage/$(NATIVE) && find . -type f) | while read -r file; do \
		case $$file in ./bin/*) mode=755 ;; *) mode=644 ;; esac; \
		mkdir -p "$(DESTDIR)$(PREFIX)/$${file%/*}" && install -m $$mode "dist/stage/$(NATIVE)/$$file" "$(DESTDIR)$(PREFIX)/$$file" || exit; \
	done

run: build
	dist/crafthost serve --data data --packages dist --samples samples

test: build postgres
	go test -timeout 30m ./...
	CRAFTHOST_TEST_DATABASE=postgres go test -timeout 30m ./host/...
	$(MAKE) test-release e2e

test-release:
	sh testdata/release/check.sh

e2e: build browser
	npx playwright test --config testdata/browser

soak: soak-faults soak-editors race vulncheck

soak-editors: build
	SIMULATION_ACTIONS=$$((1000 * $(PERCENT))) SEED=$(SEED) npx playwright test --config testdata/browser --timeout 0 simulation

soak-faults: postgres
	go test -v -count 1 -timeout 2h ./soak -percent $(PERCENT) -seed $(SEED)

# The applications have one thread, and are left out. GOFLAGS also reaches the binary that the soak tests build.
race: postgres
	go test -race -timeout 2h $$(go list ./... | grep -v -e '^$(MODULE)/packages/' -e '^$(MODULE)/soak$$')
	GOFLAGS=-race go test -timeout 2h ./soak

vulncheck: $(VULNCHECK)
	scripts/vulncheck.sh $<

$(VULNCHECK):
	GOBIN="$(CURDIR)/$(@D)" go install golang.org/x/vuln/cmd/govulncheck@$(VULNCHECK_VERSION)

postgres:
	@command -v initdb >/dev/null || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || { apt-get update && apt-get install -y postgresql; } || \
		{ echo "The tests need PostgreSQL 15 or later: install the package postgresql, or put its initdb on PATH." >&2; exit 1; }

# Each is a program, and the Debian packages that bring it.
BROWSER_TOOLS := "$${CHROMIUM:-chromium} chromium fonts-liberation" "$${FIREFOX:-firefox-esr} firefox-esr" \
	"WebKitWebDriver webkit2gtk-driver" "Xvfb xvfb" "openssl openssl"

browser:
	@missing=; \
	for tool in $(BROWSER_TOOLS); do command -v "$${tool%% *}" >/dev/null || missing="$$missing $${tool#* }"; done; \
	test -z "$$missing" || { apt-get update && apt-get install -y $$missing; } || \
		{ echo "The browser tests need these packages:$$missing. CHROMIUM and FIREFOX may name a browser's path." >&2; exit 1; }
	@# Installing nginx would start it on port 80, so it is only unpacked.
	@PATH=$$PATH:/usr/sbin:.tools/nginx/usr/sbin; command -v nginx >/dev/null || \
		{ apt-get update && mkdir -p .tools/nginx && cd .tools/nginx && apt-get download nginx && dpkg -x nginx_*.deb .; } || \
		{ echo "The browser tests need nginx: put it on PATH." >&2; exit 1; }

# Tests of guest code import the host, which is not built for wasip1, so that pass names the other files.
lint: $(LINT) node_modules
	npx tsc
	npx biome ci --error-on-warnings
	$(LINT) run --allow-parallel-runners ./...
	go vet ./...
	export GOOS=wasip1 GOARCH=wasm; \
	sources=$$(go list -f '{{range .GoFiles}}"{{$$.Dir}}/{{.}}" {{end}}-' ./abi/... ./packages/... $(TEST_GUESTS)) && \
	echo "$$sources" | sed -e '/^-$$/d' -e 's/ -$$//' | xargs -L 1 go vet

$(LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

bench: build
	go run ./cmd/craftbench

clean:
	rm -rf dist
