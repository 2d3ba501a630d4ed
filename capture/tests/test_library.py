#!/usr/bin/env python3
"""Builds the example host as somebody else's project would: with what pkg-config says, and nothing more."""

import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ.get("SHIPCAP_BUILD", "build"))
# A library built for a sanitizer needs its runtime.
SANITIZER = [f"-fsanitize={os.environ['SANITIZE']}"] if os.environ.get("SANITIZE") else []


class LibraryTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def output(self, *command: str | Path, status: int = 0, **variables: str) -> str:
        run = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)
        self.assertEqual(run.returncode, status, run.stderr)
        return run.stderr if status else run.stdout

    def install(self, prefix: str, status: int = 0) -> str:
        settings = f"BUILD={BUILD}", f"DESTDIR={self.folder}/the stage", f"PREFIX={prefix}"
        return self.output("make", "install-hook", *settings, status=status)

    def compile(self, prefix: Path, *options: str) -> Path:
        flags = self.output(
            "pkg-config", "--cflags", "--libs", "shipcap-hook",
            PKG_CONFIG_LIBDIR=str(prefix / "lib/pkgconfig"), PKG_CONFIG_PATH="",
        )
        source = shutil.copy("capture/example/host.c", self.folder)
        self.output("cc", *SANITIZER, *options, source, *shlex.split(flags), "-o", self.folder / "host")
        return self.folder / "host"

    def assert_captures(self, host: Path) -> None:
        self.output(host, self.folder / "captures")
        dump = self.output(BUILD / "shipcap", "dump", self.folder / "captures/xenia_ship_capture_0001.shipcap")
        self.assertEqual(dump.count("DRAW "), 1, dump)
        self.assertRegex(dump, r"\(1\.0+,0\.0+,0\.0+\) \(0\.0+,2\.0+,0\.0+\) \(0\.0+,0\.0+,3\.0+\)")

    def test_staged_install(self) -> None:
        self.install("/opt/shipcap")
        self.assert_captures(self.compile(self.folder / "the stage/opt/shipcap"))

    def test_build_folder(self) -> None:
        self.assert_captures(self.compile(BUILD))

    def test_links_into_a_shared_library(self) -> None:
        library = self.compile(BUILD, "-shared", "-fPIC", "-Wl,-z,text")
        self.assertIn(" T shipcap_hook_create\n", self.output("nm", "-D", library))

    def test_unexpanded_tilde_is_refused(self) -> None:
        self.assertIn("write the path in full", self.install("~/.local", status=2))
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
