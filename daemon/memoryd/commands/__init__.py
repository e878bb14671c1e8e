"""The command table. Each module here declares commands with `@command`, and may list its `PARTS`."""
