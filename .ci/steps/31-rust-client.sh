# Debian's Rust is too old for the crate. conda-forge's brings cargo, rustc, clippy and rustfmt in one folder.
if ! command -v cargo >/dev/null; then
    from_debian cc gcc libc6-dev
    from_conda cargo rust
    PATH=$PATH:$(dirname "$(readlink -f "$(command -v cargo)")")
fi
scripts/setup dev
(
    PATH=$PWD/.venv/bin:$PATH
    cd clients/rust
    cargo fmt --check
    cargo clippy --all-targets -- -D warnings
    cargo test
)
scripts/try-packed rust
