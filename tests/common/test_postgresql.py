import traceback

import pytest

from firsthand import postgresql
from firsthand.errors import BadInput, Unavailable


def test_a_database_has_pgvector_and_is_named_without_its_password(database_url):
    with postgresql.connect(database_url, "test") as connection:
        assert connection.execute("SELECT '[3,4]'::vector <-> '[0,0]'").fetchone() == (5,)
    assert "s3cr3t" in database_url
    assert "s3cr3t" not in postgresql.shown(database_url)


@pytest.mark.parametrize(
    ("url", "error"),
    [
        ("postgresql://firsthand:hunter2@/postgres?host={}", Unavailable),
        ("postgresql://firsthand@/postgres?host={}&password=hunter2", Unavailable),
        ("postgresql://firsthand:hunter2@/postgres?host={}/absent", Unavailable),
        ("postgresql://firsthand:a@hunter2@/postgres?host={}", BadInput),
        ("postgresql://firsthand:a/hunter2@/postgres?host={}", BadInput),
        ("postgresql://firsthand:hunter2%zz@/postgres?host={}", BadInput),
        ("postgresql://firsthand:hunter2%ff@/postgres?host={}", BadInput),
        ("postgresql://firsthand:hunter2@/postgres?host={}&unknown=1", BadInput),
        ("password=hunter2 host={}", BadInput),
    ],
)
def test_no_failure_shows_the_password(postgres, url, error):
    with pytest.raises(error) as raised:
        postgresql.connect(url.format(postgres.folder), "test")
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))
