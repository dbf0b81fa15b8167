# make bench B='OPTIONS AND CASES'; `make bench B=--help` lists them.
PEERS := build/peers

.PHONY: bench bench-peers
bench: $(BUILD)/riffle build/wordcount.so
	@$(MAKE) --no-print-directory -s VARIANT=portable
	@$(PYTHON) tests/bench/bench.py $(B)

build/wordcount.so: samples/jobs/wordcount.c include/riffle.h
	@mkdir -p $(@D)
	$(SAY) $(CC) -O2 -shared -fPIC -Iinclude -o $@ $<

# Needs micromamba and npm.
bench-peers:
	micromamba create -y -q -p $(abspath $(PEERS))/conda -c conda-forge duckdb-cli polars coreutils
	npm install --silent --prefix $(PEERS)/chdb chdb
