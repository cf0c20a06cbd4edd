import json

import pytest

from convsum_lib import read


@pytest.fixture
def table_of(tmp_path):
    def read_content(content, name="talk.vtt", **options):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(tmp_path / name, **options)

    return read_content
