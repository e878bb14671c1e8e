scripts/generate --check
