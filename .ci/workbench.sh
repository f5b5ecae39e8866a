# The workbench's page: types, lints, and every flow in Chromium against the debug build. Then the tests
# of the static site, which `hosts.sh` has built.
need node nodejs
need npm npm
need chromium chromium fonts-dejavu-core

# With the whole workspace's features, so that what `cargo test` built is reused.
cargo test --locked --no-run --quiet
cd crates/workbench
npm ci --no-audit --no-fund
for types in . ../ffi/js ../site/web ../site/web/tsconfig.worker.json; do npx tsc --project $types; done
npx biome ci --error-on-warnings --colors=off . ../ffi ../site
npx playwright test --config browser --project server
# That site's engine is unoptimised, and too slow and large for the rest of its project. The release workflow runs it all.
npx playwright test --config browser --project site --grep @quick
