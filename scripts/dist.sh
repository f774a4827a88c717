#!/bin/bash
# Usage: dist.sh TREE FOLDER
# Packs an installation tree with the libraries that its program needs, other than the C library.
set -euo pipefail
tree=$1 folder=$2

name=$("$tree/bin/gpubench" --version | tr ' ' -)-$(uname -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
pack=$work/$name
cp -R "$tree" "$pack"
cp scripts/pack.mk "$pack/Makefile"
ln -s bin/gpubench "$pack/gpubench"

# The libraries' licences ask that their notices travel with them.
copy_notice() {
    local owner
    if owner=$(dpkg -S "*/${1##*/}" 2>/dev/null); then
        install -D -m 644 "/usr/share/doc/${owner%%:*}/copyright" \
            "$pack/share/doc/gpubench/notices/${owner%%:*}" && return
    fi
    echo "dist: found no licence notice for $1; add it before you pass the pack on" >&2
}

ldd "$tree/bin/gpubench" | awk '$2 == "=>" { print $3 }' | while read -r library; do
    case ${library##*/} in
    libc.* | libm.* | libdl.* | libpthread.* | librt.* | ld-linux*) ;;
    *)
        install -D -m 644 "$library" "$pack/lib/gpubench/${library##*/}"
        copy_notice "$library"
        ;;
    esac
done

mkdir -p "$folder"
tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX \
    -czf "$folder/$name.tar.gz" "$name"
echo "$folder/$name.tar.gz"
