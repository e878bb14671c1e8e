# Debian's Node may be too old for the package. conda-forge's has npm in the same folder.
if ! command -v node >/dev/null; then
    from_conda node nodejs
    PATH=$PATH:$(dirname "$(readlink -f "$(command -v node)")")
fi
scripts/setup dev
(
    PATH=$PWD/.venv/bin:$PATH
    cd clients/node
    npm ci --no-audit --no-fund
    npm run build
    npm run check
    npm test
)
scripts/try-packed node
