"""An offline voice host for The Resistance: Avalon."""
