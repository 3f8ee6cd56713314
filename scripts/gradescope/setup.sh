#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. It needs Ubuntu 22.04 or newer.
set -euo pipefail
source=${AUTOGRADER_ROOT:-/autograder}/source
cd "$source"
chmod 700 .

missing=()
/usr/bin/python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3 python3-venv)
command -v javac >/dev/null || missing+=(default-jdk-headless)
command -v node >/dev/null || missing+=(nodejs)
if ((${#missing[@]})); then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
fi

[ -x venv/bin/python ] || /usr/bin/python3 -m venv venv
venv/bin/python -m pip install --quiet --no-cache-dir --requirement requirements.txt
SLACKJACK_CACHE=$source/cache venv/bin/python -m dealer solve --lab lab.toml
