from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

T = TypeVar("T", bound="Document")


@_attrs_define
class Document:
    """A file that was uploaded for a request.

    Attributes:
        document_id (str):
        document_type (str):
        media_type (str): As its content shows.
        size (int): In bytes.
        registered (bool): Whether the flow has taken it.
        created_at (datetime.datetime):
        file_name (str | Unset): As the uploader gave it. Show it only as text.
    """

    document_id: str
    document_type: str
    media_type: str
    size: int
    registered: bool
    created_at: datetime.datetime
    file_name: str | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        document_id = self.document_id

        document_type = self.document_type

        media_type = self.media_type

        size = self.size

        registered = self.registered

        created_at = self.created_at.isoformat()

        file_name = self.file_name

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "documentId": document_id,
                "documentType": document_type,
                "mediaType": media_type,
                "size": size,
                "registered": registered,
                "createdAt": created_at,
            }
        )
        if file_name is not UNSET:
            field_dict["fileName"] = file_name

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        document_id = d.pop("documentId")

        document_type = d.pop("documentType")

        media_type = d.pop("mediaType")

        size = d.pop("size")

        registered = d.pop("registered")

        created_at = datetime.datetime.fromisoformat(d.pop("createdAt"))

        file_name = d.pop("fileName", UNSET)

        document = cls(
            document_id=document_id,
            document_type=document_type,
            media_type=media_type,
            size=size,
            registered=registered,
            created_at=created_at,
            file_name=file_name,
        )

        document.additional_properties = d
        return document

    @property
    def additional_keys(self) -> list[str]:
        return list(self.additional_properties.keys())

    def __getitem__(self, key: str) -> Any:
        return self.additional_properties[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self.additional_properties[key] = value

    def __delitem__(self, key: str) -> None:
        del self.additional_properties[key]

    def __contains__(self, key: str) -> bool:
        return key in self.additional_properties
