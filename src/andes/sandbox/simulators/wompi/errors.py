"""The errors that the simulated Wompi answers with."""


class WompiError(Exception):
    def __init__(self, status: int, kind: str, **details: object) -> None:
        self.status = status
        self.body = {"error": {"type": kind, **details}}


def invalid(**messages: object) -> WompiError:
    """A validation error. Each field has a list of messages, or the errors of its own subfields."""
    return WompiError(422, "INPUT_VALIDATION_ERROR", messages=messages)


def not_found() -> WompiError:
    return WompiError(404, "NOT_FOUND_ERROR", reason="La entidad solicitada no existe")
