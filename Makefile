# `make run FILE=walk.bvh` opens a file. ARGS passes any other options.
.PHONY: run install test lint bench check-exports fuzz pictures

# Set where rustup puts cargo, for a shell that has not been restarted since.
export PATH := $(PATH):$(HOME)/.cargo/bin
TARGET := $(or $(CARGO_TARGET_DIR),target)
PYTHON := $(TARGET)/pybvh/bin/python
BEVY := --manifest-path benches/bevy/Cargo.toml --target-dir $(TARGET)
SKELVIEW := cargo run --locked --release --quiet --

run:
	@scripts/install-packages run
	cargo build --locked --release
	@if [ "$$(uname)" = Linux ] && [ -z "$$DISPLAY$$WAYLAND_DISPLAY" ]; then \
		$(SKELVIEW) render $(if $(FILE),"$$FILE",--example humanoid --clip wave --time 0.9) $(ARGS) -o skelview.png && \
		echo "There is no display, so skelview drew skelview.png instead of opening a window."; \
	else \
		$(SKELVIEW) $(if $(FILE),"$$FILE") $(ARGS); \
	fi

install:
	@scripts/install-packages run
	cargo install --locked --path .
	@if [ "$$(uname)" = Linux ]; then scripts/install-desktop; fi

test:
	@scripts/install-packages test
	cargo test --locked

lint:
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked --no-default-features -- -D warnings
	cargo fmt --check --manifest-path benches/bevy/Cargo.toml
	cargo clippy --locked $(BEVY) -- -D warnings
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir $(TARGET) -- -D warnings
	shellcheck .ci/run scripts/* assets/desktop/files.bash

bench:
	@scripts/install-packages bench
	[ -x $(PYTHON) ] || python3 -m venv $(TARGET)/pybvh
	$(PYTHON) -m pip install --quiet --disable-pip-version-check 'pybvh==0.9.*'
	cargo run --locked --release $(BEVY)
	PYTHON=$(abspath $(PYTHON)) cargo bench --locked --bench long_clip --bench reach

check-exports:
	@scripts/install-packages exports
	cargo build --locked --release
	scripts/check-exports $(FILES)

fuzz:
	scripts/fuzz $(TARGETS)

pictures:
	@scripts/install-packages pictures
	cargo build --locked --release
	scripts/make-pictures
