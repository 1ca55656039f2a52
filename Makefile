FUZZTIME  ?= 5m
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PROGRAMS  := $(wildcard ./cmd/oddsmith*)

.PHONY: test race lint bench install fuzz dist docs promises page

# Property tests are seeded. RAPID_SEED=0 draws a new seed each time.
export RAPID_SEED ?= 1

# Tests that need Chromium or the temporal program say so and skip without it. With CI=true they fail.
test:
	go test -timeout 20m ./...

# The detector slows compiling a fight tenfold, so it watches the tests in which goroutines share something.
race:
	go test -race -short -timeout 20m -run 'Workers|Interrupted|Divided|FirstFailing|ShareABase|AFewPrograms' \
		./sim ./sim/internal/engine ./analysis
	go test -race -short -timeout 20m ./sim/internal/scenario ./cmd/internal/cluster ./cmd/internal/workspace

# The linter has a module of its own, to keep its dependencies out of ours.
lint:
	go tool -modfile=.tools/go.mod golangci-lint run

# One package at a time, so that no benchmark shares the cores with another.
bench:
	go test -p 1 -run '^$$' -bench '$(or $(BENCH),.)' -benchmem -timeout 60m ./...

# Checks the workbench's page, and rebuilds its bundle. That is committed, so nothing else here needs Node.
page:
	cd cmd/internal/workbench/page && npm ci --ignore-scripts && npm run check && npm run build

install:
	go install ./cmd/oddsmith

# Rewrites the output shown in README.md and docs/, and the README's chart.
docs:
	go test ./cmd/oddsmith -run Docs -update
	go run ./cmd/oddsmith run attack-the-monsters --by player.weapon --by monster.type --out out > /dev/null
	cp out/heat-map.png docs/images/

# Adds new names, flags, keys and columns to the golden files. It takes none away: see docs/promises.md.
promises:
	go test ./cmd/internal/promises -update

fuzz:
	@set -e; for target in FuzzFormula FuzzLoad FuzzSheet; do \
		file=$$(grep -rl --include='*_test.go' "^func $$target(" .); \
		echo "$$target"; \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x "$$(dirname "$$file")"; \
	done

dist:
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=oddsmith-$(VERSION)-$$os-$$arch; \
		echo "dist/$$name"; \
		mkdir -p dist/$$name; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build -trimpath -ldflags '-s -w' -o dist/$$name/ $(PROGRAMS); \
		cp -R README.md docs configs dist/$$name; \
		rm dist/$$name/configs/*.go; \
		case $$os in \
			darwin) cp cmd/oddsmith/launcher.sh "dist/$$name/Oddsmith Workbench.command";; \
			linux) cp cmd/oddsmith/launcher.sh "dist/$$name/Oddsmith Workbench.sh";; \
		esac; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	cd dist && if command -v sha256sum >/dev/null; then sha256sum oddsmith-*; else shasum -a 256 oddsmith-*; fi > SHA256SUMS
