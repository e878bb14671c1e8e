from_conda nvim nvim
from_debian chromium chromium
from_conda code-server code-server
scripts/setup dev
(
    PATH=$PWD/.venv/bin:$PATH
    cd clients/vscode
    npm ci --ignore-scripts --no-audit --no-fund
    npm run check
    npm run package
    # conda-forge's code-server runs only from its own folder, which also holds the Node that it needs.
    PATH=$(dirname "$(readlink -f "$(command -v code-server)")"):$PATH npm test
)
