"""Send an object to workers together with the researcher's code behind it."""

import site
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from convsum_lib.files import PACKAGE


@dataclass(frozen=True)
class Portable:
    """Holds ``value``. When it is pickled, her modules travel as code, since a worker may lack the files."""

    value: Any

    def __reduce__(self) -> tuple[Any, ...]:
        registered = cloudpickle.list_registry_pickle_by_value()
        modules = [module for module in _own_modules(self.value) if module.__name__ not in registered]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return _unpack, (cloudpickle.dumps(self.value),)
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)


def is_ours(value: Any) -> bool:
    """Whether its class is this library's."""
    return type(value).__module__.startswith("convsum_lib.")


def _unpack(data: bytes) -> Portable:
    return Portable(cloudpickle.loads(data))


def _own_modules(value: Any) -> list[ModuleType]:
    """The loaded modules that are not installed, and lie in the working directory or beside its class."""
    home = getattr(sys.modules.get(type(value).__module__), "__file__", None)
    near = (str(Path.cwd()), *([str(Path(home).parent)] if home else []))
    installed = (
        str(PACKAGE),
        sysconfig.get_path("stdlib"),
        site.getusersitepackages(),
        *site.getsitepackages(),
    )
    return [
        module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType
        and module.__name__ == name
        and (path := str(vars(module).get("__file__"))).endswith(".py")
        and path.startswith(near)
        and not path.startswith(installed)
    ]
