"""Installs the compiled package as a user's pip would. An editable install slows Python itself."""

import subprocess
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import tetrisbatch

WHEEL = "Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-any\n"


def plain_install(folder):
    """Return the `bin` of a new environment. It has the package, but not its dependencies."""
    package, installed = Path(tetrisbatch.__file__).parent, distribution("tetrisbatch")
    name = f"tetrisbatch-{installed.version}"
    wheel = folder / f"{name}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:  # To build one would compile everything again.
        for path in package.rglob("*"):
            if path.is_file() and path.suffix != ".pyc":
                archive.write(path, path.relative_to(package.parent))
        about = {
            "METADATA": f"Metadata-Version: 2.1\nName: tetrisbatch\nVersion: {installed.version}\n",
            "entry_points.txt": installed.read_text("entry_points.txt"),
            "WHEEL": WHEEL,
            "RECORD": "",
        }
        for file, text in about.items():
            archive.writestr(f"{name}.dist-info/{file}", text)
    venv.create(folder / "plain", with_pip=True, symlinks=True)
    scripts = folder / "plain" / "bin"
    install = [scripts / "pip", "install", "--quiet", "--no-index", "--disable-pip-version-check"]
    subprocess.run([*install, wheel], check=True)
    return scripts
