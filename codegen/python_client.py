"""Runs openapi-python-client, taught that a string of format `decimal` is a Decimal."""

from typing import Any, ClassVar

from attrs import define
from openapi_python_client.cli import app
from openapi_python_client.parser import properties
from openapi_python_client.parser.properties.uuid import UuidProperty
from openapi_python_client.strings import PythonIdentifier


@define
class DecimalProperty(UuidProperty):
    _type_string: ClassVar[str] = "Decimal"
    template: ClassVar[str] = "decimal_property.py.jinja"

    def get_imports(self, *, prefix: str) -> set[str]:
        ours = {"from decimal import Decimal", f"from {prefix}decimals import decimal_text"}
        return super().get_imports(prefix=prefix) | ours


_built_in = properties._string_based_property


def _string_property(name: Any, required: bool, data: Any, config: Any) -> Any:
    if data.schema_format != "decimal":
        return _built_in(name, required, data, config)
    python_name = PythonIdentifier(name, config.field_prefix)
    return DecimalProperty.build(name, required, None, python_name, data.description, None)


if __name__ == "__main__":
    properties._string_based_property = _string_property
    app()
