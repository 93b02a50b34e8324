"""Property tests are seeded and quick, unless `HYPOTHESIS_PROFILE=thorough` is set."""

import os

from hypothesis import HealthCheck, settings

# The terminal game follows the locale, and the tests read English.
os.environ["LANGUAGE"] = "en"

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=25,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), derandomize=False, max_examples=1000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
