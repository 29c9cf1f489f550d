"""The one error that reaches users."""


class UserError(Exception):
    """A wrong flag, file or name. The command prints the message and exits with status 2."""
