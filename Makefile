# The front door: each target first installs whatever it lacks. CMake does the building.

JOBS ?= $(shell nproc)
# End-to-end tests mostly wait, so more of them run at once than there are cores. Each worker has its own API server.
E2E_JOBS ?= 4
SECONDS ?= 60
PREFIX ?= /usr/local
PACKAGES ?= build/packages
IMAGE ?= build/alicorn-image.tar

VENV := build/venv/bin
PROGRAMS = $(CURDIR)/build/programs$(if $(KUBERNETES),-$(KUBERNETES))$(if $(ETCD),-etcd-$(ETCD))
FIND_PROGRAMS = KUBERNETES="$(KUBERNETES)" ETCD="$(ETCD)" scripts/find-programs.sh "$(PROGRAMS)"
PYTEST := KUBEBUILDER_ASSETS="$(PROGRAMS)" $(VENV)/pytest
NODE_MODULES := ui/node_modules/.package-lock.json
BENCH = KUBEBUILDER_ASSETS="$(PROGRAMS)" python3
ALICORN := 'alicorn=build/alicorn run --listen 127.0.0.1:{port}'
CEILING := ceiling=build/bench/bind_only
THREADED := api daemon http kube webhook
THREADED_E2E := access api_faults browse demo failover goaway groups metrics reload rest webhook
CXX_FILES = $(shell find src tests bench -name '*.h' -o -name '*.cc' -o -name '*.cpp')

.PHONY: build install package image run help programs lint format fuzz soak
.PHONY: test test-unit test-sanitize test-ui test-e2e test-node test-operators test-threads
.PHONY: bench bench-e2e bench-dump bench-scale bench-gpus bench-failover bench-ui
.NOTPARALLEL:

build: ## Build the optimised binary, build/alicorn
	@scripts/install-packages.sh build
	cmake --preset release --log-level=WARNING -DALICORN_TESTS=OFF
	cmake --build build --parallel $(JOBS) --target alicorn

install: build ## Install under PREFIX, by default /usr/local; DESTDIR works too
	cmake --install build --strip --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

package: build ## Make a .deb and a tarball in build/packages
	@scripts/install-packages.sh package
	cpack --config build/CPackConfig.cmake -B "$(abspath $(PACKAGES))"
	@rm -r "$(PACKAGES)/_CPack_Packages"

image: build ## Make the container image, as the OCI archive build/alicorn-image.tar
	@scripts/install-packages.sh image
	scripts/make-image.sh build/alicorn "$(IMAGE)"

# Many shells export KUBECONFIG. That alone must never start a scheduler on somebody's cluster.
run: build ## Run the demo or, with KUBECONFIG=file on the command line, schedule that cluster
ifeq ($(origin KUBECONFIG)$(if $(KUBECONFIG),, empty),command line)
	build/alicorn run --kubeconfig "$$KUBECONFIG"
else
	build/alicorn demo
endif

# The end-to-end tests leave a core idle, so the sanitizers' build runs beside them. All is installed first, since two
# stages must not install at once.
test: programs $(VENV)/.installed $(NODE_MODULES) ## Run the tests, and print each stage's time; WITH=lint adds that
	@scripts/install-packages.sh build test sanitizers browser package image $(filter lint,$(WITH))
	@scripts/run-stages.sh 'test-unit test-e2e' 'test-sanitize test-ui' $(WITH)

test-unit: ## Run the unit and scenario tests, optimised
	@scripts/install-packages.sh build test
	cmake --preset release --log-level=WARNING -DALICORN_TESTS=ON
	cmake --build build --parallel $(JOBS)
	ctest --test-dir build --parallel $(JOBS) --output-on-failure --no-tests=error

test-sanitize: ## Run them under AddressSanitizer and UndefinedBehaviorSanitizer
	@scripts/install-packages.sh build test sanitizers
	cmake --preset sanitize --log-level=WARNING
	cmake --build build/sanitize --parallel $(JOBS) --target unit_tests
	ctest --test-dir build/sanitize --parallel $(JOBS) --output-on-failure --no-tests=error

test-ui: $(NODE_MODULES) ## Run the web UI's unit tests; its browser tests are among the end-to-end ones
	npm --prefix ui test

test-e2e: build programs $(VENV)/.installed ## Run the end-to-end tests; KUBERNETES=1.30.3 chooses a version, and ARGS go to pytest
	@scripts/install-packages.sh browser package image
	$(PYTEST) --numprocesses $(E2E_JOBS) --dist worksteal $(ARGS)

test-node: image programs $(VENV)/.installed-node ## As root, run the chart and Spark on a real kubelet; ARGS go to pytest
	@scripts/install-packages.sh kubelet
	@$(FIND_PROGRAMS) kubelet containerd containerd-shim-runc-v2 ctr runc host-local busybox
	PATH="$(PROGRAMS):$$PATH" $(VENV)/python tests/node/enclose.py env $(PYTEST) tests/node --verbose $(ARGS)

test-operators: build programs $(VENV)/.installed ## Run examples/training under the real operators; ARGS go to pytest
	@scripts/install-packages.sh operators
	@scripts/build-operators.sh build/operators
	scripts/without-network.sh env $(PYTEST) tests/operators --verbose $(ARGS)

test-threads: programs $(VENV)/.installed ## Run the tests that start threads under ThreadSanitizer; ARGS go to pytest
	@scripts/install-packages.sh build test sanitizers
	cmake --preset threads --log-level=WARNING
	cmake --build build/threads --parallel $(JOBS) --target alicorn $(THREADED:%=%_test)
	for name in $(THREADED); do build/threads/tests/$${name}_test --gtest_brief=1 || exit; done
	TSAN_OPTIONS=halt_on_error=1 $(PYTEST) --numprocesses $(E2E_JOBS) --dist worksteal $(THREADED_E2E:%=tests/e2e/test_%.py) \
	  --scheduler 'build/threads/alicorn run --listen 127.0.0.1:{port}' $(ARGS)

fuzz: ## Run each fuzz target for SECONDS, by default 60; TARGETS='pod watch' chooses some
	@scripts/install-packages.sh build test sanitizers
	cmake --preset fuzz --log-level=WARNING
	cmake --build build/fuzz --parallel $(JOBS) --target fuzzer
	@scripts/fuzz.sh $(SECONDS) $(JOBS) $(TARGETS)

soak: ## Play the fault simulation with fresh seeds; ARGS=--help lists the options
	@scripts/install-packages.sh build test
	cmake --preset release --log-level=WARNING -DALICORN_TESTS=ON
	cmake --build build --parallel $(JOBS) --target soak
	build/tests/soak $(ARGS)

lint: programs $(VENV)/.installed $(NODE_MODULES) ## Run the linters; UNITS=regex narrows clang-tidy
	@scripts/install-packages.sh build test lint
	@echo clang-format && clang-format-22 --dry-run --Werror $(CXX_FILES)
	$(VENV)/ruff format --check
	$(VENV)/ruff check
	$(VENV)/mypy
	npm --prefix ui run lint
	"$(PROGRAMS)/helm" lint --strict --quiet deploy/helm/alicorn
	cmake --preset lint --log-level=WARNING
	run-clang-tidy-22 -p build/lint -j $(JOBS) -quiet '$(UNITS)'

format: $(VENV)/.installed $(NODE_MODULES) ## Format the C++, the Python and the web UI in place
	@scripts/install-packages.sh lint
	@echo clang-format && clang-format-22 -i $(CXX_FILES)
	$(VENV)/ruff check --select I --fix
	$(VENV)/ruff format
	npm --prefix ui run format

bench: ## Time the engine alone; ARGS go to Google Benchmark
	@scripts/install-packages.sh build test
	cmake --preset release --log-level=WARNING -DALICORN_TESTS=ON
	cmake --build build --parallel $(JOBS) --target alicorn-bench
	build/alicorn-bench $(ARGS)

# With Debian's etcd, which ETCD= chooses, the API server cannot serve an up-to-date list from its cache.
bench-e2e: ETCD ?= 3.6.18
bench-e2e: build ## Time Alicorn, kube-scheduler and the ceiling; with ARGS, one run of bench/throughput.py
	@scripts/install-packages.sh python programs
	@$(FIND_PROGRAMS) etcd helm kube-apiserver kube-scheduler kubectl
	cmake --build build --target bind_only
ifdef ARGS
	$(BENCH) bench/throughput.py --repeat 5 $(ARGS) $(ALICORN) kube-scheduler $(CEILING)
else
	$(BENCH) bench/throughput.py --repeat 5 --workload plain --workload backlog --afterwards \
	  --chart build/throughput.svg $(ALICORN) kube-scheduler $(CEILING)
	$(BENCH) bench/throughput.py --repeat 5 --workload taints --workload anti-affinity --workload preferred-affinity \
	  --workload podgroups $(ALICORN) kube-scheduler $(CEILING)
	$(BENCH) bench/throughput.py --repeat 5 --workload many-apps $(ALICORN) $(CEILING)
	$(BENCH) bench/throughput.py --workload gangs $(ALICORN)
	$(BENCH) bench/startup.py $(ALICORN) kube-scheduler
	$(BENCH) bench/wire_formats.py build/bench/bind_only
endif

bench-dump: build ## Time scheduling with and without a client that fetches the state dump; ARGS=--help lists the sizes
	cmake --build build --target dump_load
	build/bench/dump_load $(ARGS)

bench-scale: build ## Time the daemon under churn, with 100,000 nodes and a million pods; ARGS=--help lists the sizes
	cmake --build build --target large_cluster
	build/bench/large_cluster $(ARGS)

bench-gpus: build ## Race the packing of GPUs against FGD; ARGS are the nodes and the pods of Alibaba's trace
	python3 bench/gpu_packing.py build/alicorn $(ARGS)

bench-failover: build programs ## Time a hand-over after a clean stop, a crash and a freeze
	$(BENCH) bench/failover.py build/alicorn $(ARGS)

bench-ui: build $(VENV)/.installed ## Time each page of the web UI on a small and a large demo
	@scripts/install-packages.sh browser
	$(VENV)/python bench/ui_pages.py build/alicorn $(ARGS)

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "make %-14s %s\n", $$1, $$2}' Makefile

programs:
	@scripts/install-packages.sh python programs package
	@$(FIND_PROGRAMS) etcd slapd prometheus promtool helm kube-apiserver kube-controller-manager kube-scheduler kubectl

$(VENV)/.installed: scripts/requirements.txt
	@scripts/install-packages.sh python
	python3 -m venv --clear build/venv
	$(VENV)/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

$(VENV)/.installed-node: scripts/requirements-node.txt $(VENV)/.installed
	$(VENV)/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

$(NODE_MODULES): ui/package-lock.json
	@scripts/install-packages.sh node
	npm --prefix ui ci
