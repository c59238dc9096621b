"""Errors whose message is written for a person. Every way in shows them as they are, with no traceback."""


class BanyanError(Exception):
    exit_code = 1


class InputError(BanyanError):
    """The arguments, or a file they name, cannot be used. Nothing was changed."""

    exit_code = 2


class ConfigurationError(BanyanError):
    """Settings, credentials or the installation need attention before anything can go on."""

    exit_code = 3
