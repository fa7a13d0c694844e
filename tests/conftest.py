import pytest
from hypothesis import settings

pytest.register_assert_rewrite("recorded")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    """A run may write to the current folder."""
    monkeypatch.chdir(tmp_path)
