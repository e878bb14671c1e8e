scripts/setup dev
scripts/try-install --quick .venv/bin/python
