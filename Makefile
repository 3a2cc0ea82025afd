# `make` builds build/cuda-dyn and installs nothing. The other targets are in
# docs/platforms.md and docs/architecture.md.
VERSION := 0.3.0
BUILD ?= build
CFLAGS ?= -O2
PKG_CONFIG ?= pkg-config
PREFIX ?= /usr/local

# A compiler for Windows, whether MSYS2's or a cross-compiler, makes cuda-dyn.exe.
EXE := $(if $(filter %-mingw32 %-windows-gnu,$(shell $(CC) -dumpmachine 2>/dev/null)),.exe)
PROGRAM := $(BUILD)/cuda-dyn$(EXE)
# On Unix that is a small program, which stands in for the linker under these names, and starts the
# generator for what needs libclang; see gen/switch/stand_in.h. BUILD is laid out like a prefix.
TOOLS := libexec/cuda-dyn
GENERATOR := $(if $(EXE),$(PROGRAM),$(BUILD)/$(TOOLS)/generator)
LINKERS := $(if $(EXE),,collect2 real-ld ld ld.bfd ld.gold ld.lld ld.mold ld.named)
# libclang recurses deeply, and each thread on Windows gets only the stack that the program asks for.
SYSTEM_LIBS := $(if $(EXE),-Xlinker --stack=0x800000,-ldl)

# The folder with libclang's include/ and lib/: the one that this build folder was made with, else
# Debian's newest, else the usual prefixes.
LLVM_RECORD := $(BUILD)/llvm-prefix
ifndef LLVM_PREFIX
LLVM_PREFIX := $(patsubst %/include/clang-c/Index.h,%,$(firstword \
  $(wildcard $(addsuffix /include/clang-c/Index.h,$(shell cat $(LLVM_RECORD) 2>/dev/null))) \
  $(shell ls -d /usr/lib/llvm-*/include/clang-c/Index.h 2>/dev/null | sort -rV) \
  $(wildcard $(addsuffix /include/clang-c/Index.h,$(MINGW_PREFIX) $(CONDA_PREFIX) /usr/local /usr))))
endif
LLVM_LIBDIR ?= $(LLVM_PREFIX)/lib
GLIB_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags glib-2.0 2>/dev/null))
GLIB_LIBS := $(shell $(PKG_CONFIG) --libs glib-2.0 2>/dev/null)

WARNINGS := -Wall -Wextra
PROJECT_FLAGS := -std=gnu11 -D_GNU_SOURCE -Igen -Isrc -Iinclude $(GLIB_CFLAGS) \
  $(if $(filter-out /usr,$(LLVM_PREFIX)),-isystem $(LLVM_PREFIX)/include) \
  -DCUDA_DYN_VERSION='"$(VERSION)"' -DLLVM_LIBDIR='"$(LLVM_LIBDIR)"'
LLVM_LDFLAGS := $(if $(filter-out /usr,$(LLVM_PREFIX)),-L$(LLVM_LIBDIR) \
  $(if $(EXE),,-Xlinker -rpath -Xlinker $(LLVM_LIBDIR)))

# `cuda-dyn doctor` searches with the same code that is emitted.
SWITCH_SOURCES := $(sort $(wildcard gen/switch/*.c))
SWITCH_OBJECTS := $(SWITCH_SOURCES:%.c=$(BUILD)/objects/%.o)
SOURCES := $(filter-out $(SWITCH_SOURCES), \
  $(sort $(wildcard gen/*.c gen/*/*.c gen/*/*/*.c src/os/*.c src/search/*.c)))
OBJECTS := $(SOURCES:%.c=$(BUILD)/objects/%.o) $(BUILD)/objects/embedded.o \
  $(BUILD)/objects/prebuilt.o
EMBEDDED := wrapper.h $(sort $(wildcard include/*.h src/*/*.[ch] templates/*.in gen/libraries/*.ini \
  gen/libraries/include/*/*.h gen/libraries/include/string))

.DELETE_ON_ERROR:
.PHONY: all clean have-dependencies print-flags print-link-flags FORCE
all: $(PROGRAM)

have-dependencies:
	@test -n '$(LLVM_PREFIX)' -a -n '$(GLIB_LIBS)' || { \
	  echo 'libclang or GLib is missing. On Debian or Ubuntu:' \
	    'apt-get install libclang-dev libglib2.0-dev pkg-config' >&2; \
	  echo 'Under MSYS2: pacman -S $$MINGW_PACKAGE_PREFIX-{clang,glib2,pkgconf}' >&2; \
	  echo 'Elsewhere, set LLVM_PREFIX to the folder that holds include/clang-c.' >&2; exit 1; }

$(GENERATOR): $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(LLVM_LDFLAGS) -o $@ $^ -lclang $(GLIB_LIBS) $(SYSTEM_LIBS) $(LDLIBS)

# It takes only what it calls from an archive of the generator's objects.
$(BUILD)/cuda-dyn: $(SWITCH_OBJECTS) $(OBJECTS) $(GENERATOR)
	@mkdir -p $(BUILD)/bin
	@rm -f $(BUILD)/objects/generator.a
	$(AR) qcs $(BUILD)/objects/generator.a $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $(BUILD)/bin/cuda-dyn $(SWITCH_OBJECTS) \
	  $(BUILD)/objects/generator.a $(GLIB_LIBS) $(SYSTEM_LIBS) $(LDLIBS)
	@for name in $(LINKERS); do ln -sf ../../bin/cuda-dyn $(BUILD)/$(TOOLS)/$$name; done
	@ln -sf bin/cuda-dyn $@

COMPILE = $(CC) $(PROJECT_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/objects/%.o: %.c Makefile $(LLVM_RECORD) | have-dependencies
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/objects/embedded.o: $(BUILD)/objects/embedded.c | have-dependencies
	$(COMPILE)

$(BUILD)/objects/embedded.c: gen/base/embed.sh $(EMBEDDED)
	@mkdir -p $(@D)
	@sh gen/base/embed.sh files $(EMBEDDED) > $@

# The loader as `cuda-dyn archives` links it; see gen/commands/archives/toolchain.h. On Windows the
# user's compiler is seldom this one.
PREBUILT_SOURCES := $(filter-out %/toolkits.c %/static_runtime.c, \
  $(if $(EXE),,$(wildcard src/os/*.c src/search/*.c src/dispatch/*.c src/nvcc/*.c)))
PREBUILT := $(patsubst %.c,$(BUILD)/prebuilt/cuda_dyn_%.o,$(sort $(notdir $(PREBUILT_SOURCES))))
vpath %.c $(sort $(dir $(PREBUILT_SOURCES)))

# Unwind tables would be a fifth of it. The search calls nothing of the program's, so no exception
# passes through, and frame pointers serve debuggers there.
WITHOUT_UNWINDING = $(if $(filter-out %/version.c,$(filter src/os/% src/search/%,$<)), \
  -fno-asynchronous-unwind-tables -fno-unwind-tables -fno-omit-frame-pointer)

$(BUILD)/prebuilt/cuda_dyn_%.o: %.c Makefile | have-dependencies
	@mkdir -p $(@D)
	$(CC) -Isrc -Iinclude $(WARNINGS) -Os $(WITHOUT_UNWINDING) -fPIC -DCUDA_DYN_TOOLKITS=1 -MMD -MP -c -o $@ $<

$(BUILD)/objects/prebuilt.o: gen/base/embed.sh $(PREBUILT)
	@mkdir -p $(@D) $(BUILD)/prebuilt
	@rm -f $(BUILD)/prebuilt/loader.a
	$(AR) rcsD $(BUILD)/prebuilt/loader.a $(PREBUILT)
	sh $< loader $(BUILD)/prebuilt/loader.a $(CC) >$(@:.o=.c)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $(@:.o=.c)

$(LLVM_RECORD): $(if $(filter $(LLVM_PREFIX),$(shell cat $(LLVM_RECORD) 2>/dev/null)),,FORCE) \
  | have-dependencies
	@mkdir -p $(@D)
	@echo '$(LLVM_PREFIX)' > $@

# For the linters: one argument a line.
print-flags:
	@printf '%s\n' $(PROJECT_FLAGS)

print-link-flags:
	@printf '%s\n' $(LLVM_LDFLAGS) -lclang

clean:
	rm -rf $(BUILD)

# Targets that first install what they need. They build in a second make, which sees the new
# packages.
.PHONY: demo test test-all lint test-gpu bench
demo test lint test-gpu bench: export CUDA_DYN = $(abspath $(BUILD)/cuda-dyn)
BUILD_GENERATOR = $(MAKE) -s --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) all

define prepare
@tests/setup packages $(1)
@echo 'Building $(BUILD)/cuda-dyn'
+@$(BUILD_GENERATOR)
@tests/setup toolkits $(1)
endef

demo:
	$(call prepare,demo)
	@examples/quickstart.sh $(BUILD)/quickstart

# The linters are among the tests.
test:
	$(call prepare,test)
	@tests/run

test-all: export SLOW_TESTS = 1
test-all: test

lint:
	$(call prepare,lint)
	@tests/lint

test-gpu:
	$(call prepare,gpu)
	@tests/gpu/run

bench:
	$(call prepare,bench)
	@tests/bench/run

# Installing. Each installed file finds the others by a relative path, so the prefix can be moved.
.PHONY: install uninstall dist deb zip
PACKAGE := templates/package
MADE := $(BUILD)/package
# Pairs of FILE:PLACE. The first list is made from the program's --help, which a cross-build cannot run.
FROM_HELP := $(MADE)/cuda-dyn.1:share/man/man1/cuda-dyn.1 \
  $(MADE)/completion.bash:share/bash-completion/completions/cuda-dyn \
  $(MADE)/completion.zsh:share/zsh/site-functions/_cuda-dyn \
  $(MADE)/completion.fish:share/fish/vendor_completions.d/cuda-dyn.fish
INSTALLED := $(PROGRAM):bin/cuda-dyn$(EXE) $(if $(EXE),,$(GENERATOR):$(TOOLS)/generator $(FROM_HELP)) \
  $(MADE)/cuda-dyn.pc:share/pkgconfig/cuda-dyn.pc \
  $(MADE)/cuda-dyn-config-version.cmake:share/cmake/cuda-dyn/cuda-dyn-config-version.cmake \
  $(foreach file,$(wildcard $(PACKAGE)/cmake/*.cmake),$(file):share/cmake/cuda-dyn/$(notdir $(file))) \
  $(foreach file,LICENSE $(wildcard *.md docs/*.md),$(file):share/doc/cuda-dyn/$(file))
INSTALLED_FILES := $(foreach pair,$(INSTALLED),$(firstword $(subst :, ,$(pair))))
# The shell gets these through the environment, which needs no quoting.
install uninstall: export TOP = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))

$(MADE)/%: $(PACKAGE)/%.in $(PACKAGE)/fill.awk $(PROGRAM)
	@mkdir -p $(@D)
	awk -v program=$(if $(EXE),,$(PROGRAM)) -v version=$(VERSION) -f $(PACKAGE)/fill.awk $< > $@

install: $(INSTALLED_FILES)
	@set -e; umask 022; for pair in $(INSTALLED); do \
	  place=$${pair#*:}; case $$place in bin/* | libexec/*) mode=755 ;; *) mode=644 ;; esac; \
	  mkdir -p "$$TOP/$${place%/*}"; install -m $$mode "$${pair%:*}" "$$TOP/$$place"; done
	@set -e; for name in $(LINKERS); do ln -sf ../../bin/cuda-dyn "$$TOP/$(TOOLS)/$$name"; done
	@echo "Installed cuda-dyn $(VERSION) under $$TOP"

uninstall:
	@set -e; for pair in $(INSTALLED); do rm -f "$$TOP/$${pair#*:}"; done
	@set -e; for name in $(LINKERS); do rm -f "$$TOP/$(TOOLS)/$$name"; done
	@for folder in $(TOOLS) share/doc/cuda-dyn/docs share/doc/cuda-dyn share/cmake/cuda-dyn; do \
	  rmdir "$$TOP/$$folder" 2>/dev/null || true; done

DISTRIBUTED := $(sort $(wildcard .ci .clang-format .clang-tidy .git[ai]* LICENSE Makefile *.md \
  wrapper.h docs examples gen include src templates tests))

# The same files give the same archive, whenever and by whomever it is made.
dist:
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX \
	  --mtime=@$${SOURCE_DATE_EPOCH:-946684800} --transform='s|^|cuda-dyn-$(VERSION)/|S' \
	  -I 'gzip -n' -cf $(BUILD)/cuda-dyn-$(VERSION).tar.gz $(DISTRIBUTED)

deb: $(INSTALLED_FILES) $(MADE)/control
	rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb/tree PREFIX=/usr
	sh $(PACKAGE)/deb.sh $(BUILD) $(LLVM_LIBDIR)

zip:
	@test -n '$(EXE)' || { echo 'The zip is for Windows. Set CC to a MinGW compiler.' >&2; exit 1; }
	rm -rf $(BUILD)/zip
	@$(MAKE) --no-print-directory install DESTDIR= PREFIX=$(BUILD)/zip/cuda-dyn-$(VERSION)
	sh $(PACKAGE)/zip.sh $(BUILD) cuda-dyn-$(VERSION) "$$($(CC) -print-prog-name=objdump)" \
	  $(LLVM_PREFIX) "$$($(PKG_CONFIG) --variable=prefix glib-2.0)"

-include $(OBJECTS:.o=.d) $(SWITCH_OBJECTS:.o=.d) $(PREBUILT:.o=.d)
