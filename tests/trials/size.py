"""Each trial has a quick form, which CI runs, and a long one, which `scripts/trials` runs."""

import os

LONG = os.environ.get("MEMORYD_TRIALS") == "long"


def size(quick, long):
    return long if LONG else quick


def report(figure):
    print(f"\n{figure}")
