# `make` builds build/cuda-dyn and installs nothing. README.md lists the other targets.
VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2
PKG_CONFIG ?= pkg-config

# The folder with libclang's include/ and lib/: Debian's newest, else the usual prefixes.
ifndef LLVM_PREFIX
LLVM_PREFIX := $(patsubst %/include/clang-c/Index.h,%,$(firstword \
  $(shell ls -d /usr/lib/llvm-*/include/clang-c/Index.h 2>/dev/null | sort -rV) \
  $(wildcard $(addsuffix /include/clang-c/Index.h,$(CONDA_PREFIX) /usr/local /usr))))
endif
LLVM_LIBDIR ?= $(LLVM_PREFIX)/lib
GLIB_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags glib-2.0 2>/dev/null))
GLIB_LIBS := $(shell $(PKG_CONFIG) --libs glib-2.0 2>/dev/null)

WARNINGS := -Wall -Wextra
PROJECT_FLAGS := -std=gnu11 -D_GNU_SOURCE -Igen -Isrc -Iinclude $(GLIB_CFLAGS) \
  $(if $(filter-out /usr,$(LLVM_PREFIX)),-isystem $(LLVM_PREFIX)/include) \
  -DCUDA_DYN_VERSION='"$(VERSION)"' -DLLVM_LIBDIR='"$(LLVM_LIBDIR)"'
LLVM_LDFLAGS := $(if $(filter-out /usr,$(LLVM_PREFIX)),-L$(LLVM_LIBDIR) -Xlinker -rpath -Xlinker $(LLVM_LIBDIR))

# `cuda-dyn doctor` searches with the same code that is emitted.
SEARCH_SOURCES := $(addprefix src/,text.c walk.c search.c candidate.c version.c) $(wildcard src/os_*.c)
SOURCES := $(sort $(wildcard gen/*.c gen/*/*.c) $(SEARCH_SOURCES))
OBJECTS := $(SOURCES:%.c=$(BUILD)/objects/%.o) $(BUILD)/objects/embedded.o
EMBEDDED := wrapper.h $(sort $(wildcard include/*.h src/*.[ch] templates/* gen/libraries/*.ini))

.DELETE_ON_ERROR:
.PHONY: all clean have-dependencies print-flags print-link-flags
all: $(BUILD)/cuda-dyn

have-dependencies:
	@test -n '$(LLVM_PREFIX)' -a -n '$(GLIB_LIBS)' || { \
	  echo 'libclang or GLib is missing. On Debian or Ubuntu:' \
	    'apt-get install libclang-dev libglib2.0-dev pkg-config' >&2; \
	  echo 'Elsewhere, set LLVM_PREFIX to the folder that holds include/clang-c.' >&2; exit 1; }

$(BUILD)/cuda-dyn: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $(LLVM_LDFLAGS) -o $@ $^ -lclang $(GLIB_LIBS) -ldl $(LDLIBS)

COMPILE = $(CC) $(PROJECT_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/objects/%.o: %.c Makefile | have-dependencies
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/objects/embedded.o: $(BUILD)/objects/embedded.c | have-dependencies
	$(COMPILE)

$(BUILD)/objects/embedded.c: gen/embed.sh $(EMBEDDED)
	@mkdir -p $(@D)
	@sh gen/embed.sh $(EMBEDDED) > $@

# For the linters: one argument a line.
print-flags:
	@printf '%s\n' $(PROJECT_FLAGS)

print-link-flags:
	@printf '%s\n' $(LLVM_LDFLAGS) -lclang

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)
