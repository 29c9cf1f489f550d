"""Set-up commands, benchmarks and generators. Not part of the installed package."""
