# The pinned Claude Code, Codex and MCP clients that tests/agents runs. Node comes from an earlier step.
(
    cd tests/agents/programs
    npm ci --no-audit --no-fund --ignore-scripts
    # This only puts the binary for this platform, which npm has just installed, in place.
    node node_modules/@anthropic-ai/claude-code/install.cjs
)
