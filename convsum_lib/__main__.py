"""``python -m convsum_lib`` is the ``convsum`` command."""

from convsum_lib.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
