# A project as they are written for Intel's SDK. It knows of aoc and aocl, and nothing of aclrt.
SOURCES := $(dir $(lastword $(MAKEFILE_LIST)))
VPATH := $(SOURCES)
BOARD ?= $(error set BOARD)

AOC_FLAGS := -v -board=$(BOARD) -no-interleaving=default -fp-relaxed -fpc -report -seed=7 \
             -fmax=300 -DTAPS=4 -I$(SOURCES)

all: host emulated.aocx hardware.aocx

host: host.c filter.h
	$(CC) -Wall -Werror -DTAPS=4 $(shell aocl compile-config) $< -o $@ $(shell aocl link-config)

emulated.aocx: filter.cl filter.h
	aoc -march=emulator $(AOC_FLAGS) $< -o $@

hardware.aocr: filter.cl filter.h
	aoc -rtl $(AOC_FLAGS) $< -o $@

hardware.aocx: hardware.aocr
	aoc $< -o $@
