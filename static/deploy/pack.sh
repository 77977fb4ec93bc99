#!/usr/bin/env bash
# pack.sh BUILD FOLDER: packs a build, the nginx config and the licences into FOLDER, and prints the archive's path.
set -euo pipefail

here=$(dirname "${BASH_SOURCE[0]}")
name=lookout-$(sed -n 's/^version = "\(.*\)"/\1/p' "$here/../../Cargo.toml" | head -n 1)
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT

mkdir -p "$staging/$name" "$2"
cp -R "$1" "$staging/$name/site"
cp "$here/nginx.conf" "$staging/$name"
# The other pages of the manual are not in the archive, so links to them become plain text.
sed -E 's/\[([^]]+)\]\([a-z-]+\.md[^)]*\)/\1/g' "$here/../../docs/deploy.md" >"$staging/$name/README.md"
cp -R "$here/../../docs/licenses" "$staging/$name"
node "$here/notices.js" >"$staging/$name/licenses/third-party.txt"
chmod -R a+rX "$staging/$name"

# Only files with a hash in their name: beside one that gets edited, an old copy would be served.
for file in "$staging/$name"/site/{*-*.{wasm,js,css},parts/*}; do
  gzip -9 --no-name <"$file" >"$file.gz"
  node -e 'process.stdout.write(zlib.brotliCompressSync(fs.readFileSync(0)))' <"$file" >"$file.br"
done

tar -czf "$2/$name.tar.gz" -C "$staging" "$name"
echo "$2/$name.tar.gz"
