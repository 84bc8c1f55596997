import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

pytest_plugins = ["fixtures.stores", "fixtures.library"]


def pytest_configure(config):
    """Tests, and the commands that they run, see none of the user's settings and leave the user's home alone."""
    home, environment = tempfile.TemporaryDirectory(ignore_cleanup_errors=True), pytest.MonkeyPatch()
    config.add_cleanup(home.cleanup)
    config.add_cleanup(environment.undo)
    for name in [name for name in os.environ if re.fullmatch(r"KGPLUGIN_.*|XDG_.*_HOME", name)]:
        environment.delenv(name)
    environment.setenv("HOME", home.name)
    environment.setenv("XDG_CACHE_HOME", str(Path(home.name) / "cache"))
    environment.setenv("OMP_NUM_THREADS", "1")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Compile the readers' loops once, before each worker would do so for itself."""
    from kgplugin import LineClassifier, ListReader
    from kgplugin.resources import ONTOLOGIES

    text, reader = (ONTOLOGIES / "sample.txt").read_text("utf-8"), ListReader()
    reader.teach(text, ListReader.bundled("family").read(text).records[:2])
    reader.read(text)
    LineClassifier().predict(text.splitlines())


@pytest.fixture(scope="session")
def missing():
    """Skip a test that lacks something, or fail it in CI."""
    return lambda what: (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is missing")


@pytest.fixture(scope="session")
def corpus(missing):
    """The folder of real data beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "corpus"
    return folder if folder.is_dir() else missing(folder)


@pytest.fixture(scope="session")
def program(missing):
    """Find a system program, or one installed beside this Python."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return lambda name: shutil.which(name, path=path) or missing(name)


@pytest.fixture(scope="session")
def kgplugin(program):
    """Run the installed command as a user would. It must end with `status`."""

    def run(*words, status=0, **options):
        command = [program("kgplugin"), *map(str, words)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == status, done.stderr
        return done

    return run
