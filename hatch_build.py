"""Compiles the C accelerator for a wheel or an editable install, or goes on without it."""

import runpy
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension

SPEED = Path(__file__).parent / "src" / "tabletop_rules" / "_speed"
SOURCES = runpy.run_path(str(SPEED / "sources.py"))


def compile_into(folder: Path) -> Path:
    """Build the extension module with the compiler that Python names, and give its path."""
    macros: list[tuple[str, str | None]] = [("CHECKSUM", SOURCES["checksum"]())]
    # MSVC takes _Pragma only as C11.
    flags = {"win32": ["/std:c11"], "linux": ["-O3", "-fno-plt"]}.get(sys.platform, ["-O3"])
    source = str(SPEED / "c" / "module.c")
    extension = Extension("_compiled", [source], define_macros=macros, extra_compile_args=flags)
    command: Any = Distribution({"ext_modules": [extension]}).get_command_obj("build_ext")
    with TemporaryDirectory() as scratch:
        command.build_lib = command.build_temp = scratch
        command.ensure_finalized()
        command.run()
        built = Path(command.get_ext_fullpath("_compiled"))
        # Writing into a file that a running program has loaded would crash that program.
        (folder / built.name).unlink(missing_ok=True)
        return Path(shutil.copy(built, folder))


class Accelerator(BuildHookInterface):  # type: ignore[type-arg]
    """A wheel with the accelerator is for one platform and Python, and one without it is pure."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory()
        if SOURCES["is_switched_off"]():
            return
        is_editable = version == "editable"
        try:
            built = compile_into(SPEED if is_editable else Path(self._scratch.name))
        except Exception as error:  # no compiler, no headers, or a Python that it does not fit
            self.app.display_warning(f"Going on without the C accelerator: {error}")
            return
        if not is_editable:
            build_data["force_include"][str(built)] = f"tabletop_rules/_speed/{built.name}"
            build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
