"""Lists and copies the files of a local or SFTP folder. These calls block, so make them in a thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from fsspec.implementations.local import LocalFileSystem

from andes.adapters.sources.settings import FolderSettings, SourceSettings
from andes.shared.errors import Unavailable, UserError


class FolderEntry(NamedTuple):
    name: str
    size: int
    # It only tells one version of a file from another. A copy or a restore changes it, so it is never the export time.
    modified: float


class ExportFolder:
    def __init__(self, settings: SourceSettings, folder: FolderSettings) -> None:
        self._settings = settings
        self._folder = folder
        self._setting = f"{settings.SETTING}.folder"
        self._url = urlsplit(folder.url)
        self._is_remote = self._url.scheme == "sftp"
        self._path = unquote(self._url.path) or "." if self._is_remote else folder.url
        if "://" in folder.url and not (self._is_remote and self._url.hostname and not self._url.password):
            raise UserError(f"{self._setting}.url: write a path, or sftp://USER@HOST/PATH with no password in it.")
        if self._is_remote and not find_spec("paramiko"):
            command = 'pip install ".[sftp]"'
            raise UserError(f"{self._setting}.url: SFTP needs a library. In Andes's folder, run: {command}")

    def complete_files(self) -> list[FolderEntry]:
        with self._opened() as system:
            files = {file.name: file for file in map(_file_of, _without_folders(system.ls(self._path, detail=True)))}
        suffix = self._folder.marker_suffix
        if self._folder.complete_when == "renamed":
            return list(files.values())

        def is_marked(file: FolderEntry) -> bool:
            # A marker that is older than its file is left from an earlier export under the same name.
            markers = (files.get(name + suffix) for name in (file.name, PurePosixPath(file.name).stem))
            return any(marker and marker.modified >= file.modified for marker in markers)

        return [file for file in files.values() if not file.name.endswith(suffix) and is_marked(file)]

    def copy(self, file: FolderEntry, to: Path) -> None:
        path = self._path_of(file)
        with self._opened() as system:
            try:
                system.get_file(path, str(to))
                is_same = _file_of(system.info(path)) == file
            except FileNotFoundError:
                is_same = False
            except PermissionError:
                raise UserError(f"We may not read {file.name}.") from None
        if not is_same:
            raise Unavailable(f"{self._settings.SYSTEM}: {file.name} changed while it was being read")

    def ends_with_line_break(self, file: FolderEntry) -> bool:
        with self._opened() as system:
            # In UTF-16 a line break is two bytes, one of which is zero.
            end: bytes = system.cat_file(self._path_of(file), start=max(file.size - 2, 0))
        return end.rstrip(b"\0").endswith((b"\n", b"\r"))

    def _path_of(self, file: FolderEntry) -> str:
        return f"{self._path.rstrip('/')}/{file.name}"

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        try:
            if self._is_remote:
                from andes.adapters.sources.folder.sftp import connected

                with connected(self._settings, self._folder) as system:
                    yield system
            else:
                yield LocalFileSystem()
        except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
            raise UserError(f"{self._setting}.url: the folder cannot be read: {error.strerror}.") from None
        except (OSError, EOFError) as error:
            raise Unavailable(f"{self._settings.SYSTEM}: {type(error).__name__}") from None


def _without_folders(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [entry for entry in entries if entry["type"] == "file"]


def _file_of(entry: dict[str, Any]) -> FolderEntry:
    modified = entry["mtime"].timestamp() if isinstance(entry["mtime"], datetime) else entry["mtime"]
    return FolderEntry(PurePosixPath(entry["name"]).name, entry["size"], modified)
