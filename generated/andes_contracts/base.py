# Generated from specs/ by `nox -s generate`. Do not edit.
from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    """Built by field name, written by its name on the wire, and never echoed in an error."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True, hide_input_in_errors=True)
