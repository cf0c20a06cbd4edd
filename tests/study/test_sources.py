"""The digest of the library that a notebook used."""

import pytest

from convsum_lib.study import sources

FILES = {
    "__init__.py": b"if TYPE_CHECKING:\n    from convsum_lib.late import lazy\n"
    b"    from convsum_lib.other import x",
    "used.py": b'def f():\n    """Doc."""\n    from convsum_lib import lazy\n    return lazy("models", 1)',
    "late.py": b"def lazy(folder, n): return f'{n:>3}'",
    "other.py": b"x = 1",
    "models/a.model": b"weights",
    "site/page.html": b"<p>",
    "data/sample/a.txt": b"Hello.",
}


@pytest.fixture
def digest(tmp_path, monkeypatch):
    def of(changes):
        for name, content in (FILES | changes).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
        library = sources.Library(tmp_path)
        return library.digest(library.used(["convsum_lib.used", "numpy"]))

    monkeypatch.setattr(sources, "bundled", tmp_path.joinpath)
    return of


@pytest.mark.parametrize(
    "change",
    [
        {"used.py": FILES["used.py"].replace(b"Doc.", b"Other words.") + b"  # a comment"},
        {"used.py": FILES["used.py"].replace(b"\n", b"\r\n").replace(b'"models"', b"'models'")},
        {"other.py": b"x = 2"},
        {"site/page.html": b"<div>"},
    ],
)
def test_it_ignores_wording_and_what_was_not_used(digest, change):
    assert digest(change) == digest({})


@pytest.mark.parametrize(
    "change",
    [
        {"used.py": FILES["used.py"].replace(b"1", b"0")},
        {"used.py": FILES["used.py"].replace(b"1", b"True")},
        {"late.py": b"def lazy(folder, n): return f'{n:>4}'"},
        {"late.py": b"def lazy("},
        {"models/a.model": b"WEIGHTS"},
        {"data/sample/a.txt": b"Goodbye."},
    ],
)
def test_it_notices_code_models_and_data_even_behind_a_late_import(digest, change):
    assert digest(change) != digest({})
