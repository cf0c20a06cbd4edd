from dataclasses import dataclass, fields

import pytest

from convsum_lib import parameters
from convsum_lib.errors import InputError
from convsum_lib.parameters.schema import Settings, between, parameter


@dataclass(frozen=True)
class Toy(Settings):
    rounds: int = parameter(50, "", between(1), quick=5)
    share: float = parameter(0.1, "", between(0, 1))
    exact: bool = parameter(False, "")


def test_text_from_a_command_line_gets_its_type():
    assert Toy("3", "0.5", "TRUE") == Toy(3, 0.5, True)


@pytest.mark.parametrize(
    "bad", [{"rounds": 0}, {"rounds": 2.5}, {"rounds": True}, {"share": "nan"}, {"exact": "maybe"}]
)
def test_an_invalid_value_is_refused_by_name(bad):
    with pytest.raises(InputError, match=f"parameter {next(iter(bad))} = "):
        Toy(**bad)


def test_quick_changes_only_what_is_left_at_its_default():
    assert parameters.settings(Toy, {"preset": "quick", "rounds": 50}).rounds == 5
    assert parameters.settings(Toy, {"preset": "quick", "rounds": 20}).rounds == 20


def test_checking_types_the_values_and_changes_none():
    given = {"preset": "quick", "repeats": "3"}
    assert parameters.check(given, given) == {"preset": "quick", "repeats": 3}


def test_no_two_groups_declare_one_name():
    assert sum(len(fields(group)) for group in parameters.groups()) == len(parameters.declared())
