#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. It needs Ubuntu 22.04 or newer.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
node_release=${NODE_RELEASE:-https://nodejs.org/dist/latest-v24.x}
cd "$root/source"
chmod 700 .
umask 022

# The first number that a command prints, or 0 if it is not installed.
major() { { "$@" 2>&1 || true; } | grep -m1 -oE '^(javac |v)[0-9]+' | grep -oE '[0-9]+' || echo 0; }

missing=()
/usr/bin/python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3 python3-venv)
command -v g++ >/dev/null || missing+=(g++)
command -v curl >/dev/null || missing+=(curl ca-certificates)
# The image's default JDK and Node.js are too old for what students write at home.
old_jdk=$(($(major javac -version) < 17))
if ((${#missing[@]} || old_jdk)); then
    apt-get update
    if ((old_jdk)); then
        for version in 25 21 17; do
            jdk=openjdk-$version-jdk-headless
            apt-get install --simulate "$jdk" >/dev/null 2>&1 && break
        done
        missing+=("$jdk")
    fi
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
fi
if (($(major node --version) < 18)); then
    machine=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
    curl -fsSL "$node_release/SHASUMS256.txt" | grep -E "linux-$machine\.tar\.gz$" >node.sha256
    read -r _ archive <node.sha256
    curl -fsSLO "$node_release/$archive"
    sha256sum --check node.sha256
    mkdir -p "$root/node"
    tar -xzf "$archive" -C "$root/node" --strip-components 1 --no-same-owner
    rm "$archive"
fi

# Players get a Python of their own, with the lab's packages and without ours.
/usr/bin/python3 -m venv --without-pip "$root/python"
[ -x venv/bin/python ] || /usr/bin/python3 -m venv venv
if [ -s packages.txt ]; then
    venv/bin/python -m pip install --quiet --no-cache-dir --requirement packages.txt \
        --target "$root"/python/lib/python3*/site-packages
fi
venv/bin/python -m pip install --quiet --no-cache-dir --requirement requirements.txt

export SLACKJACK_CACHE=$PWD/cache
venv/bin/python -m dealer solve --lab lab.toml
# A trial run, which also works out whatever else the scale needs.
venv/bin/python -m dealer grade starter --lab lab.toml --games 100
