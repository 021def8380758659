"""The contract's types. Money is a Decimal, and a field that is absent is UNSET, which is false."""

from andes_client.models import *  # noqa: F403
from andes_client.types import UNSET as UNSET
from andes_client.types import Unset as Unset
