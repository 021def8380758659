"""Connects to an SFTP server whose host key we know."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote, urlsplit

import paramiko
from fsspec.implementations.sftp import SFTPFileSystem

from andes.adapters.sources.settings import FolderSettings, SourceSettings
from andes.shared.errors import Unavailable, UserError

# The library logs a traceback for each failure that it also raises.
logging.getLogger("paramiko").setLevel(logging.CRITICAL)


class _UnknownHost(paramiko.SSHException):
    pass


class _RefuseUnknownHosts(paramiko.MissingHostKeyPolicy):
    def missing_host_key(self, client: paramiko.SSHClient, hostname: str, key: paramiko.PKey) -> None:
        raise _UnknownHost


class _OverClient(SFTPFileSystem):  # type: ignore[misc]
    """An SFTP file system that uses our SSH client. fsspec's own knows no host keys, so it trusts any server."""

    cachable = False

    def _connect(self) -> None:
        self.client = self.ssh_kwargs["client"]
        self.ftp = self.client.open_sftp()
        self.ftp.get_channel().settimeout(self.ssh_kwargs["timeout"])


@contextmanager
def connected(settings: SourceSettings, folder: FolderSettings) -> Iterator[SFTPFileSystem]:
    url, setting, seconds = urlsplit(folder.url), f"{settings.SETTING}.folder", settings.limits.timeout_seconds
    for key, path in (("known_hosts", folder.known_hosts), ("private_key", folder.private_key)):
        if path and not path.expanduser().is_file():
            raise UserError(f"{setting}.{key}: there is no file {path}.")
    with paramiko.SSHClient() as client:
        client.load_system_host_keys(str(folder.known_hosts.expanduser()))
        client.set_missing_host_key_policy(_RefuseUnknownHosts)
        try:
            client.connect(
                url.hostname or "",
                url.port or 22,
                unquote(url.username) if url.username else None,
                folder.password.get_secret_value() if folder.password else None,
                key_filename=str(folder.private_key.expanduser()) if folder.private_key else None,
                timeout=seconds,
                allow_agent=False,
                look_for_keys=False,
            )
            yield _OverClient(url.hostname, client=client, timeout=seconds)
        except (_UnknownHost, paramiko.BadHostKeyException):
            raise UserError(
                f"{setting}.known_hosts: the server's key is not the one in {folder.known_hosts}, or is missing from "
                "it. Confirm the key with the server's owner, and add it with ssh-keyscan."
            ) from None
        except paramiko.AuthenticationException:
            raise UserError(
                f"{setting}: the server refuses the url's user with this password or private_key."
            ) from None
        except paramiko.SSHException as error:
            raise Unavailable(f"{settings.SYSTEM}: {error}") from None
