# The C library, the JavaScript package and the static site. `workbench.sh` then runs the page's tests on the site.
need node nodejs
need npm npm

npm ci --prefix crates/workbench --no-audit --no-fund
(source .ci/cross && node crates/site/build.js --package --quick)

cbindgen=target/cbindgen/bin/cbindgen
[ -x $cbindgen ] || cargo install --quiet --locked --debug --root target/cbindgen cbindgen@0.29.4
$cbindgen --quiet --config crates/ffi/cbindgen.toml crates/ffi/src/lib.rs | diff crates/ffi/include/warmath.h -

# With the whole workspace's features, so that what `cargo test` built is reused.
cargo test --locked --no-run --quiet
export WARMATH=$PWD/target/debug/warmath
libraries=$PWD/target/debug/deps
cc -std=c99 -Wall -Wextra -Werror crates/ffi/examples/skirmish.c -Icrates/ffi/include \
    -L"$libraries" -Wl,-rpath,"$libraries" -lwarmath_ffi -o target/skirmish

# A project that installs the packed package, as a user's would.
tools=$PWD/crates/workbench/node_modules
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cp crates/ffi/examples/skirmish.mjs crates/ffi/tests/package.mjs "$project"
npm pack --silent ./dist/package --pack-destination "$project"
target/skirmish >"$project/from-c"
cd "$project"
echo {} >package.json
npm install --silent --no-audit --no-fund ./warmath-*.tgz
"$tools/.bin/tsc" --allowJs --checkJs --noEmit --strict --module nodenext --types node --typeRoots "$tools/@types" ./*.mjs
node --test package.mjs
node skirmish.mjs | diff from-c -
"$WARMATH" sim "3 footmen" "2 grunts" -n 500 --json | grep -F "\"digest\": \"$(sed -n 's/^digest //p' from-c)\""
