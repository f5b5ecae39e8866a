#!/usr/bin/env bash
# Builds the wheel, installs it in a virtual environment, and checks the package there.
set -euo pipefail
cd "$(dirname "$0")/.."

python3 -c 'import ensurepip' 2>/dev/null || need python3-venv python3 python3-venv
venv=$PWD/target/python
[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
export PATH=$venv/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1

# In the dev profile, which builds several times faster.
pip install --quiet --no-compile maturin
rm -rf "$venv/wheels"
maturin build --locked --profile dev --out "$venv/wheels"
wheel=$(echo "$venv"/wheels/*.whl)
pip uninstall --quiet --yes warmath
pip install --quiet --no-compile "${wheel}[dev]"

ruff check
ruff format --check
mypy
python -m mypy.stubtest warmath._native --mypy-config-file pyproject.toml
pytest --quiet
