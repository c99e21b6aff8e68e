"""Users' code: loading it, telling when it has changed, and taking it along to workers."""

import ast
import inspect
import os
import pickle
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import Any

from synthlang.errors import SettingError, SynthlangError
from synthlang.reads import note_read

# For each of the users' modules, a digest of its source, and for a file its path and the source itself.
_known: dict[str, tuple[str, str, bytes | None]] = {}
_installing = RLock()


def load_plugin(name: str | os.PathLike[str]) -> None:
    """Run a `.py` file or import a module, so that the rules and back ends in it are registered.

    A file's source is sent to workers, but a module must be installed on them in the same version. A rule's
    signature has a digest of the file that defines it, and of your own modules that it imports at its top
    level.

    Args:
        name: The path of the file, or the name of the module.
    """
    name = os.fspath(name)
    file = Path(name if name.endswith(".py") else f"{name}.py")
    if file.is_file():
        source = file.read_bytes()
        _install(f"synthlang_plugin_{_digest(source)}", _digest(source), str(file.absolute()), source)
        return
    unknown = SettingError(f"The plugin {name} is neither a .py file nor an installed module.")
    if name.endswith(".py") or not name.replace(".", "").isidentifier():
        raise unknown
    try:
        module = import_module(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise unknown from None
        raise
    # Python may have opened only its compiled copy.
    note_read(getattr(module, "__file__", None) or "")


@cache
def load_installed_plugins() -> None:
    from importlib.metadata import entry_points

    for entry in entry_points(group="synthlang.plugins"):
        import_module(entry.module)


def _install(module: str, digest: str, path: str, source: bytes | None) -> None:
    if source is None:
        if _own_digest(import_module(module)) != digest:
            raise SynthlangError(f"A worker has another version of the module {module}. Start it again.")
        return
    created = sys.modules.setdefault(module, ModuleType(module))
    created.__file__, _known[module] = path, (digest, path, source)
    # Run again even if it is known, since a later plugin may have taken its names.
    exec(compile(source, path, "exec"), vars(created))


def has_users_code() -> bool:
    return bool(_known)


def is_ours(item: object) -> bool:
    return str(getattr(item, "__module__", "")).startswith("synthlang.")


def source_digest(item: object) -> str | None:
    """Of the whole module that defines `item`, and the user's own modules that it imports.

    A notebook has none.
    """
    module = sys.modules.get(getattr(item, "__module__", ""))
    if module is None or (own := _own_digest(module)) is None:
        return None
    modules = [module]
    for importer in modules:
        modules += [found for found in _own_imports(importer) if found not in modules]
    helpers = [_digest(Path(str(found.__file__)).read_bytes()) for found in modules[1:]]
    return _digest(" ".join([own, *helpers]).encode()) if helpers else own


def _own_imports(module: ModuleType) -> list[ModuleType]:
    """Those at its top level, apart from synthlang, Python's library and installed packages."""
    try:
        source = _known.get(module.__name__, ("", "", None))[2] or inspect.getsource(module)
        statements = ast.parse(source).body
    except (OSError, TypeError, SyntaxError):
        return []
    names = []
    for statement in statements:
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            base = resolve_name("." * statement.level + (statement.module or ""), module.__package__)
            names += [base, *(f"{base}.{alias.name}" for alias in statement.names)]
    return [sys.modules[name] for name in dict.fromkeys(names) if _is_the_users(name)]


def _is_the_users(name: str) -> bool:
    package, file = name.partition(".")[0], Path(getattr(sys.modules.get(name), "__file__", None) or "")
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    return file.is_file() and not (is_installed or package in ("synthlang", *sys.stdlib_module_names))


def _own_digest(module: ModuleType) -> str | None:
    with suppress(OSError, TypeError):
        if module.__name__ not in _known or _known[module.__name__][2] is None:
            _known[module.__name__] = (_digest(inspect.getsource(module).encode()), "", None)
        return _known[module.__name__][0]
    return None


def _digest(source: bytes) -> str:
    return sha256(source.replace(b"\r\n", b"\n")).hexdigest()[:10]


def packed(item: object) -> bytes:
    """A pickle that another machine can open, even if it holds a plugin's or a notebook's classes."""
    import cloudpickle

    data = cloudpickle.dumps(item)
    needed = {name: known for name, known in _known.items() if name != "__main__" and name.encode() in data}
    return pickle.dumps((needed, data))


def unpacked(package: bytes) -> Any:
    needed, data = pickle.loads(package)
    # A worker's other threads must not find a module that has only half run.
    with _installing:
        for module, known in needed.items():
            if _known.get(module) != known:
                _install(module, *known)
    return pickle.loads(data)
