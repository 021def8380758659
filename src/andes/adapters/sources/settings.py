"""The settings that say where an adapter's rows come from."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any, ClassVar, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import Field, NonNegativeFloat, PositiveFloat, SecretStr, ValidationError, model_validator
from pydantic_core import InitErrorDetails, PydanticCustomError

from andes.adapters.kit import Fields, Limits, RowDriver, Section
from andes.adapters.sources.file_names import FilePattern
from andes.platform.settings import Broker, KafkaSasl, KafkaTls, Secret

# A mistake in the settings: its dotted key, and what to do about it.
Fault = tuple[str, str]
_NARROW_MARGIN, _WIDE_MARGIN = 5, 30
_QUICK_POLL, _SLOW_POLL = 2, 15
# For each source: the setting that says how to reach it, and the keys that can say where a kind of row is.
_NEEDS = {
    "log": ("dsn", ("table",)),
    "query": ("dsn", ("table", "query")),
    "debezium": ("debezium", ("topic",)),
    "folder": ("folder", ("files",)),
    "driver": ("options", ("table",)),
}
_ONLY_FOR = {"query": "query", "topic": "debezium", "files": "folder", "exported_at": "folder", "deleted": "folder"}


class Flag(Section):
    column: str
    # As text. A boolean is read as t or f, or as 1 or 0 where the database has no such type. "" stands for null. Any
    # other value is a dead letter.
    yes: tuple[str, ...] = ("t", "1")
    no: tuple[str, ...] = ("f", "0", "")

    @model_validator(mode="before")
    @classmethod
    def _may_be_only_a_column(cls, given: Any) -> Any:
        return {"column": given} if isinstance(given, str) else given

    @model_validator(mode="before")
    @classmethod
    def _stated_values_win(cls, given: Any) -> Any:
        """Removes the values that `no` lists from the default of `yes`, since a value in both would count as yes."""
        if isinstance(given, dict) and isinstance(given.get("no"), list) and "yes" not in given:
            return given | {"yes": [value for value in cls.model_fields["yes"].default if value not in given["no"]]}
        return given

    def read(self, row: Fields) -> bool:
        return row.flag(self.column, self.yes, self.no)


class Origin(Section):
    """Where one kind of row is. The source decides which of `table`, `query`, `topic` and `files` is needed."""

    table: str = ""
    query: str = ""
    topic: str = ""
    # Such as prices_%Y%m%d_%H%M.csv, or prices*.csv with `exported_at`.
    files: str = ""
    # The column that says when the row last changed.
    updated_at: str | None = None
    # The column that says when the file was exported, if its name does not.
    exported_at: str | None = None
    # In a file of changes, the column that marks a row as deleted.
    deleted: Flag | None = None

    @property
    def place(self) -> str:
        return self.query or self.topic or self.files or self.table

    def mapped(self, *keys: str) -> dict[str, str]:
        """The columns that these settings name, by key. A setting that is not given is left out."""
        values = {key: value for key in keys if (value := getattr(self, key))}
        return {key: value.column if isinstance(value, Flag) else value for key, value in values.items()}


class DebeziumSettings(Section):
    brokers: list[Broker] = Field(min_length=1)
    heartbeat_topic: str
    tls: KafkaTls = KafkaTls()
    sasl: KafkaSasl | None = None


class FolderSettings(Section):
    # A local path, or sftp://USER@HOST[:PORT]/PATH.
    url: str
    contains: Literal["snapshots", "changes"]
    complete_when: Literal["renamed", "marker"]
    marker_suffix: str = Field(default=".done", min_length=1)
    # How often the system exports. A slow feed's counts are allowed to grow older.
    export_seconds: PositiveFloat | None = None
    encoding: str = "utf-8"
    # The sheet to read, if an .xlsx workbook has several.
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    password: Secret | None = None
    private_key: Path | None = None
    known_hosts: Path = Path("~/.ssh/known_hosts")


class SourceSettings(Section):
    # What messages call the system.
    SYSTEM: ClassVar[str]
    # The section that holds these settings.
    SETTING: ClassVar[str]
    # The installed class that `driver` names, if the section has that key.
    DRIVER: ClassVar[type[RowDriver] | None] = None

    source: Literal["log", "query", "debezium", "folder"]
    dsn: SecretStr | None = None
    debezium: DebeziumSettings | None = None
    folder: FolderSettings | None = None
    # The zone of the system's times that do not have one.
    time_zone: ZoneInfo | None = None
    # How much earlier than its transaction's start a row's `updated_at` can be, as when it has whole seconds or comes
    # from another machine's clock. If we cannot see open transactions, this is counted from the commit instead.
    margin_seconds: NonNegativeFloat | None = None
    # Whether to wait for transactions that are still open. By default, wherever the database shows them to us.
    watch_transactions: bool | None = None
    poll_seconds: PositiveFloat | None = None
    # How often a table with `updated_at` is read whole, to find what polling cannot see.
    sweep_seconds: PositiveFloat = 300
    page_size: int = Field(default=500, ge=1, le=10_000)
    limits: Limits = Limits()

    @property
    def origins(self) -> Mapping[str, Origin]:
        """Where each kind of row is, by its key in the section, such as `prices`."""
        raise NotImplementedError

    @property
    def address(self) -> str:
        return self.dsn.get_secret_value() if self.dsn else ""

    @property
    def has_stamps(self) -> bool:
        return any(origin.updated_at for origin in self.origins.values())

    @property
    def minds_open_transactions(self) -> bool:
        """A whole read sees all that was committed. Only a read by `updated_at` can miss a row that commits late."""
        return self.has_stamps

    @property
    def must_see_transactions(self) -> bool:
        return bool(self.watch_transactions)

    @property
    def poll_interval(self) -> timedelta:
        is_cheap = self.source == "debezium" or (
            self.source == "query" and next(iter(self.origins.values())).updated_at is not None
        )
        return timedelta(seconds=self.poll_seconds or (_QUICK_POLL if is_cheap else _SLOW_POLL))

    def margin(self, *, wide: bool = False) -> timedelta:
        """How far reported progress stays behind. `wide` is for a source that cannot see changes still in flight."""
        default = _WIDE_MARGIN if wide else _NARROW_MARGIN
        return timedelta(seconds=default if self.margin_seconds is None else self.margin_seconds)

    @model_validator(mode="after")
    def _fits_its_source(self) -> Self:
        errors = [
            InitErrorDetails(type=PydanticCustomError("source", "{text}", {"text": text}), loc=(key,), input=None)
            for key, text in self._faults()
        ]
        if errors:
            raise ValidationError.from_exception_data(type(self).__name__, errors, hide_input=True)
        return self

    def _faults(self) -> Iterator[Fault]:
        connection, places = _NEEDS[self.source]
        chosen = f'source = "{self.source}"'
        if getattr(self, connection) is None:
            yield connection, f"{chosen} needs this"
        for section in ("debezium", "folder"):
            if getattr(self, section) and section != self.source:
                yield section, f'this needs source = "{section}"'
        for name, origin in self.origins.items():
            misplaced = [key for key, source in _ONLY_FOR.items() if getattr(origin, key) and source != self.source]
            yield from ((f"{name}.{key}", f'this needs source = "{_ONLY_FOR[key]}"') for key in misplaced)
            if not misplaced and sum(bool(getattr(origin, key)) for key in places) != 1:
                yield f"{name}.{places[0]}", f"{chosen} needs {' or '.join(places)}{', not both' * bool(places[1:])}"
            if origin.files and self.folder:
                yield from _faults_of_files(name, origin, self.folder)
        if self.folder and not self.time_zone:
            yield "time_zone", "give the zone of the files' export times, such as America/Bogota"


def _faults_of_files(name: str, origin: Origin, folder: FolderSettings) -> Iterator[Fault]:
    try:
        if FilePattern(origin.files).has_time == bool(origin.exported_at):
            yield (
                f"{name}.files",
                "give the export time either in the name, as in stock_%Y%m%d_%H%M.csv, or in the column exported_at",
            )
    except ValueError as error:
        yield f"{name}.files", str(error)
    if origin.deleted and folder.contains != "changes":
        yield f"{name}.deleted", 'this needs folder.contains = "changes". A snapshot leaves a deleted row out'
