"""The two-letter codes of the countries and territories that an address can be in."""

from babel import Locale

# Babel also names groups of countries, and places whose codes the standard only reserves or leaves for private use.
_NOT_ASSIGNED = {"AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "XK", "ZZ"}
# Those of ISO 3166-1.
COUNTRY_CODES = frozenset(filter(str.isalpha, map(str, Locale("en").territories))) - _NOT_ASSIGNED
# People also live in these, such as Kosovo (XK) and the Canary Islands (IC), and checkouts offer them.
DESTINATION_CODES = COUNTRY_CODES | {"AC", "CQ", "DG", "EA", "IC", "TA", "XK"}
