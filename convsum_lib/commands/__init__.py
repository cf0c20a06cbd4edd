"""The subcommands of ``convsum``. Each module has ``run(arguments)``, which returns the exit status."""
