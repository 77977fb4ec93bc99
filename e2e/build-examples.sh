#!/usr/bin/env bash
# build-examples.sh PROFILE ORIGIN EXAMPLE...: builds examples of yew-leader as a stranger would, in
# an app outside this checkout. ORIGIN is `package` or `git`. Each site goes to target/examples/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

readonly profile=$1 origin=$2 repository=$PWD wasm=wasm32-unknown-unknown
shift 2
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
mkdir -p "$outside/library" "$outside/app/src/bin"

if [[ $origin == package ]]; then
  cargo package --quiet --no-verify --exclude-lockfile --allow-dirty -p leader-proto -p yew-leader --target-dir "$outside"
  for crate in "$outside"/package/*.crate; do tar -xzf "$crate" -C "$outside/library"; done
  patches=$(for folder in "$outside"/library/*; do
    name=$(basename "$folder")
    echo "${name%-*} = { path = \"$folder\" }"
  done)
  dependency='"0.1"'
else
  # A commit of the files as they are now, whether or not they have been committed here.
  git=(git --git-dir "$outside/library/.git" --work-tree .)
  git init --quiet "$outside/library"
  "${git[@]}" add --all
  "${git[@]}" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet --message snapshot
  patches=
  dependency="{ git = \"file://$outside/library\" }"
fi

cp -R src/crates/yew-leader/examples/* "$outside/app/src/bin"
# For the version of wasm-bindgen, which must be that of its command.
cp Cargo.lock "$outside/app"
cd "$outside/app"
cat >Cargo.toml <<MANIFEST
[package]
name = "app"
edition = "2024"

[dependencies]
gloo = { version = "0.11", default-features = false, features = ["futures", "timers", "utils"] }
serde = { version = "1", features = ["derive"] }
yew = { version = "0.23", features = ["csr"] }
yew-leader = $dependency

[patch.crates-io]
$patches

[profile.dev]
debug = false

$(sed -n '/^\[profile.release\]/,/^$/p' "$repository/Cargo.toml")
MANIFEST

if cargo tree --quiet --target $wasm --edges normal --format '{p} {f}' |
  grep -E 'arbitrary_precision|preserve_order|max_level_|serde_json_path|lookout-'; then
  echo "The library forces these on an app." >&2
  exit 1
fi

export CARGO_TARGET_DIR=$repository/target/outside
for example in "$@"; do
  site=$repository/target/examples/$example-from-$origin
  cargo build --quiet --profile "$profile" --target $wasm --bin "$example"
  "$repository/e2e/make-site.sh" "$CARGO_TARGET_DIR/$wasm/${profile/dev/debug}/$example.wasm" "$site"
done
