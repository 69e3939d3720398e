# `make run FILE=walk.bvh` opens a file. ARGS passes any other options.
.PHONY: run install web wheel test test-web test-python python-tools lint bench check-exports check-windows fuzz pictures

# Set where rustup puts cargo, for a shell that has not been restarted since.
export PATH := $(PATH):$(HOME)/.cargo/bin
TARGET := $(or $(CARGO_TARGET_DIR),target)
PYTHON := $(TARGET)/python/bin/python
PYTHON_TOOLS := 'pybvh==0.9.*' 'mink==1.*' daqp 'matplotlib==3.*' 'ruff==0.*' 'mypy>=1.10' pytest playwright 'maturin>=1.9.4,<2'
WHEEL_PROFILE := release
WHEEL_TESTS := $(TARGET)/wheel-tests
WHEEL_TEST_TOOLS := pytest playwright pillow mujoco 'dask[distributed]' pandas jupyterlab mypy
QUIETLY := --quiet --disable-pip-version-check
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
	scripts/build-web

wheel: web python-tools
	@scripts/install-packages run
	cp $(TARGET)/web/viewer.html python/skelview/
	rm -f $(TARGET)/wheels/skelview-*.whl
	MATURIN_NO_MISSING_BUILD_BACKEND_WARNING=1 $(PYTHON) -m maturin build --profile $(WHEEL_PROFILE) --interpreter $(PYTHON)

test:
	@scripts/install-packages test
	cargo test --locked
	@if [ "$$(uname)" = Linux ]; then $(ON_GLES_3_0) cargo test --locked --test suite -- $(PICTURE_TESTS); fi

test-web: web python-tools
	@scripts/install-packages test-web
	cargo build --locked
	$(PYTHON) -m pytest -p no:cacheprovider tests/web

# In an environment of its own, so that only the wheel can give it skelview.
test-python: wheel
	@scripts/install-packages test
	@scripts/install-packages test-web
	python3 -m venv --clear $(WHEEL_TESTS)
	$(WHEEL_TESTS)/bin/pip install $(QUIETLY) $(TARGET)/wheels/skelview-*.whl
	$(WHEEL_TESTS)/bin/python tests/python/with_numpy_alone.py
	$(WHEEL_TESTS)/bin/pip install $(QUIETLY) $(WHEEL_TEST_TOOLS)
	$(WHEEL_TESTS)/bin/python -m pytest -p no:cacheprovider tests/python

python-tools:
	@scripts/install-packages python
	[ -x $(PYTHON) ] || python3 -m venv $(TARGET)/python
	$(PYTHON) -m pip install $(QUIETLY) $(PYTHON_TOOLS)

lint: python-tools
	@scripts/install-packages lint
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked --no-default-features -- -D warnings
	rustup target add wasm32-unknown-unknown
	cargo clippy --locked --lib --target wasm32-unknown-unknown -- -D warnings
	cargo clippy --locked --package skelview-site --package skelview-python -- -D warnings
	cd web && npm ci --silent && npm run --silent lint
	cargo fmt --check --manifest-path benches/bevy/Cargo.toml
	cargo clippy --locked $(BEVY) -- -D warnings
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir $(TARGET) -- -D warnings
	shellcheck .ci/run scripts/* assets/desktop/files.bash
	$(PYTHON) -m ruff format --check --no-cache benches python tests docs/*.ipynb
	$(PYTHON) -m ruff check --no-cache benches python tests docs/*.ipynb
	$(PYTHON) -m mypy --cache-dir $(TARGET)/mypy python/skelview python/backend/backend.py benches/*.py benches/support/*.py

bench:
	@scripts/install-packages bench
	@$(MAKE) --no-print-directory python-tools
	cargo run --locked --release $(BEVY)
	PYTHON=$(abspath $(PYTHON)) cargo bench --locked --bench real_frame --bench film --bench long_clip --bench data_set --bench reach --bench humanoid
	@$(MAKE) --no-print-directory wheel
	$(PYTHON) -m pip install $(QUIETLY) pin
	$(PYTHON) -m pip install $(QUIETLY) --force-reinstall --no-deps $(TARGET)/wheels/skelview-*.whl
	$(PYTHON) benches/matrices.py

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
