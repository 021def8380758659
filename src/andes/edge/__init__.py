"""Everything between a request and its handler: tokens, quotas, limits, validation and errors."""

import warnings

# Connexion imports Starlette's test client, which then warns users about a choice that is not theirs.
warnings.filterwarnings("ignore", "Using `httpx` with `starlette.testclient`")
