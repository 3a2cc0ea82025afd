#!/bin/sh
# Packs BUILD/deb/tree, which `make deb` has installed into, as BUILD/cuda-dyn_VERSION_ARCH.deb.
# Usage: deb.sh BUILD LLVM_LIBDIR
set -eu
umask 022

die() {
    echo "make deb: $*" >&2
    exit 1
}

command -v dpkg-shlibdeps >/dev/null || die "dpkg-shlibdeps is missing. Install dpkg-dev."
# libclang's package does not bring the compiler's own headers, which every scan reads.
headers=$(dpkg-query -S "$2/clang/*/include/stddef.h" | sed -n '1s/[:,].*//p')
[ -n "$headers" ] || die "the libclang in $2 is from no package. Set LLVM_PREFIX to a packaged one."

cd "$1/deb"
strip tree/usr/bin/cuda-dyn tree/usr/libexec/cuda-dyn/generator
gzip -9n tree/usr/share/man/man1/cuda-dyn.1
mv tree/usr/share/doc/cuda-dyn/LICENSE tree/usr/share/doc/cuda-dyn/copyright
mv tree/usr/share/zsh/site-functions tree/usr/share/zsh/vendor-completions

mkdir debian tree/DEBIAN
touch debian/control # dpkg-shlibdeps insists on one
libraries=$(dpkg-shlibdeps -O tree/usr/bin/cuda-dyn tree/usr/libexec/cuda-dyn/generator)
{
    cat ../package/control
    echo "Architecture: $(dpkg --print-architecture)"
    echo "Installed-Size: $(du -sk tree/usr | cut -f1)"
    echo "Depends: ${libraries#shlibs:Depends=}, $headers, libc6-dev"
} >tree/DEBIAN/control
dpkg-deb --root-owner-group --build tree ..
