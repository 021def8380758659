"""Recognises a column that may say when a price applies, though nobody has mapped it as that.

Ignoring such a column would sell a price outside its dates. So the ERP adapter and the file importer both look for one.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from andes.shared import dates

_START = "from|since|starts?|starting|begins?|effective|desde|apartir|inicio|inicia|inicial|ini|comienzo"
_END = "to|upto|until|till?|thru|through|ends?|ending|exp|stop|hasta|fin|final|finaliza|finalizacion|termino|limite"
_OTHER = (
    "date|dt|time|ts|utc|at|on|of|eff|good|active|available|price|sale|special|promo|promotion|offer"
    "|fecha|fec|fch|f|hora|de|del|la|activo|disponible|precio|oferta|promocion"
)
# These match the letters of a name, such as `datesalepricestarts` or `fechadeinicio`. DATAB and DATBI are SAP's.
_ENDS = re.compile(
    rf"({_OTHER}|effective)*({_END})({_OTHER}|effective)*|.*(valid|vigen).*({_END}).*|({_END})(de)?(valid|vigen).*"
    r"|.*(expir|venc[ei]|caduc).*|datbi"
)
_STARTS = re.compile(
    rf"({_OTHER}|{_START})*({_START})({_OTHER})*|.*(valid(?!at|ac|ad)|vigen|fechaefectiv).*|effdt|effdate|datab"
)
_SURELY_A_DATE = re.compile(rf"(valid[oa]?|vigen(te|cia)|effective|date|fecha)({_START}|{_END})|({_START}|{_END})date")
# These are more often amounts, as in `Final price` and `price_from`.
_AMOUNTS = re.compile(
    "(final|effective|starting|from)price|(price|precio)(de)?(from|to|effective|desde|hasta|final|inicial|vigente)"
)
_LONGEST_NAME = 64


@lru_cache(maxsize=1024)
def named_like(name: str) -> Literal["valid_from", "valid_to"] | None:
    letters = _letters(name)
    if len(letters) > _LONGEST_NAME:
        return None
    return "valid_to" if _ENDS.fullmatch(letters) else "valid_from" if _STARTS.fullmatch(letters) else None


def may_be_date(name: str, text: str) -> bool:
    """Whether this value, in a column that is named like a date, has to be taken for one."""
    text, letters = text.strip(), _letters(name)
    if dates.is_blank(text, is_end=named_like(name) == "valid_to"):
        return False
    if _AMOUNTS.fullmatch(letters):
        return bool(dates.readings(text)) and not text.isdigit()
    if _SURELY_A_DATE.fullmatch(letters):
        return True
    # A column named `Valid` may hold yes and no, and `Download expiry days` may hold 30. Neither is a date.
    return any(map(str.isdigit, text)) and not re.fullmatch(r"-?\d{1,3}", text)


@lru_cache(maxsize=1024)
def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", name).lower())
