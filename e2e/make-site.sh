#!/usr/bin/env bash
# make-site.sh WASM FOLDER: makes a site of a compiled example. A release build goes through wasm-opt.
set -euo pipefail

rm -rf "$2"
wasm-bindgen --target web --no-typescript --out-name app --out-dir "$2" "$1"
if [[ $1 == */release/* ]]; then
  wasm-opt -Oz --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext --strip-debug "$2/app_bg.wasm" -o "$2/app_bg.wasm"
fi
cp "$(dirname "${BASH_SOURCE[0]}")/fixtures/example.html" "$2/index.html"
echo 'import init from "./app.js"; init();' >"$2/start.js"
