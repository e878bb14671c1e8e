"""Runs the sections that the command line names, or the default ones."""

import argparse
import importlib
import os
import pkgutil

from scripts import benchmarks


def main() -> None:
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    names = [each.name for each in pkgutil.iter_modules(benchmarks.__path__) if not each.name.startswith("_")]
    modules = {name: importlib.import_module(f"{benchmarks.__name__}.{name}") for name in names}
    sections = {name: module for name, module in modules.items() if hasattr(module, "run")}
    default = [name for name, module in sections.items() if getattr(module, "DEFAULT", False)]
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        epilog="\n".join(f"{name:<12}{str(module.__doc__).splitlines()[0]}" for name, module in sections.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("sections", nargs="*", metavar="section", help=f"default: {' '.join(default)}")
    chosen = parser.parse_args().sections or default
    if unknown := set(chosen) - set(sections):
        parser.error(f"there is no section {', '.join(unknown)}")
    for name in chosen:
        print(f"\n## {name}\n", flush=True)
        sections[name].run()


if __name__ == "__main__":
    main()
