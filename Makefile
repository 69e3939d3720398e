# `make run FILE=walk.bvh` opens a file. ARGS passes any other options.
.PHONY: run install web test test-web python-tools lint bench check-exports check-windows fuzz pictures

# Set where rustup puts cargo, for a shell that has not been restarted since.
export PATH := $(PATH):$(HOME)/.cargo/bin
TARGET := $(or $(CARGO_TARGET_DIR),target)
PYTHON := $(TARGET)/python/bin/python
PYTHON_TOOLS := 'pybvh==0.9.*' 'mink==1.*' daqp 'matplotlib==3.*' 'ruff==0.*' 'mypy>=1.10' pytest playwright
WASM := --lib --target wasm32-unknown-unknown
BEVY := --manifest-path benches/bevy/Cargo.toml --target-dir $(TARGET)
# Mesa is told to offer no more than the oldest OpenGL that skelview runs on.
ON_GLES_3_0 := WGPU_BACKEND=gl MESA_GL_VERSION_OVERRIDE=3.2 MESA_GLES_VERSION_OVERRIDE=3.0
PICTURE_TESTS := crowds:: light:: pictures:: shortcuts:: skinning:: surfaces::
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

install: web
	@scripts/install-packages run
	cargo install --locked --path .
	@if [ "$$(uname)" = Linux ]; then scripts/install-desktop; fi

web:
	@scripts/install-packages web
	cargo rustc --locked $(WASM) --crate-type cdylib --profile browser
	cargo run --locked --quiet --package skelview-site -- $(TARGET)/wasm32-unknown-unknown/browser/skelview.wasm $(TARGET)

test:
	@scripts/install-packages test
	cargo test --locked
	@if [ "$$(uname)" = Linux ]; then $(ON_GLES_3_0) cargo test --locked --test suite -- $(PICTURE_TESTS); fi

test-web: web python-tools
	@scripts/install-packages test-web
	cargo build --locked
	$(PYTHON) -m pytest -p no:cacheprovider tests/web

python-tools:
	[ -x $(PYTHON) ] || python3 -m venv $(TARGET)/python
	$(PYTHON) -m pip install --quiet --disable-pip-version-check $(PYTHON_TOOLS)

lint: python-tools
	@scripts/install-packages lint
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked --no-default-features -- -D warnings
	cargo clippy --locked $(WASM) -- -D warnings
	cargo clippy --locked --package skelview-site -- -D warnings
	cd web && npm ci --silent && npm run --silent lint
	cargo fmt --check --manifest-path benches/bevy/Cargo.toml
	cargo clippy --locked $(BEVY) -- -D warnings
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir $(TARGET) -- -D warnings
	shellcheck .ci/run scripts/* assets/desktop/files.bash
	$(PYTHON) -m ruff format --check --no-cache --line-length 120 benches tests
	$(PYTHON) -m ruff check --no-cache benches tests
	$(PYTHON) -m mypy --strict --cache-dir $(TARGET)/mypy benches/support/*.py

bench:
	@scripts/install-packages bench
	@$(MAKE) --no-print-directory python-tools
	cargo run --locked --release $(BEVY)
	PYTHON=$(abspath $(PYTHON)) cargo bench --locked --bench real_frame --bench film --bench long_clip --bench data_set --bench reach --bench humanoid

check-exports:
	@scripts/install-packages exports
	cargo build --locked --release
	scripts/check-exports $(FILES)

check-windows:
	@scripts/install-packages windows
	rustup target add x86_64-pc-windows-gnu
	scripts/check-windows $(FILTER)

fuzz:
	scripts/fuzz $(TARGETS)

pictures:
	@scripts/install-packages pictures
	cargo build --locked --release
	scripts/make-pictures
