"""The tests are seeded. `--hypothesis-profile=thorough` tries many more cases, and new ones."""

from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=120,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), max_examples=2000, derandomize=False
)
settings.load_profile("quick")
