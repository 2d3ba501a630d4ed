#!/usr/bin/env python3
"""Stages an install, and uses it from another folder with nothing of the checkout in the environment."""

import os
import re
import runpy
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = os.environ.get("SHIPCAP_BUILD", "build")
XENIA_TREE: dict[str, bytes] = runpy.run_path("patches/tests/test_patch_xenia.py")["MASTER"]


def make(target: str, stage: Path) -> None:
    # The outer make's job server is closed to us.
    environment = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"}
    words = ["make", "-s", target, f"BUILD={BUILD}", f"DESTDIR={stage}", "PREFIX=/opt/ship cap"]
    subprocess.run(words, check=True, env=environment)


class InstallTest(unittest.TestCase):
    stage: Path
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.stage = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.prefix = cls.stage / "opt/ship cap"
        make("install", cls.stage)

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def use(self, *words: str | Path) -> subprocess.CompletedProcess[str]:
        environment = {"PATH": f"{self.prefix}/bin:{os.environ['PATH']}"}
        run = subprocess.run(words, cwd=self.folder, env=environment, capture_output=True, text=True)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run

    def complete(self, *words: str) -> list[str]:
        script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    read -r -a spec < <(complete -p "$1"); "${spec[-2]}" "$1" "${!#}"; echo "${COMPREPLY[@]}" """
        completions = self.prefix / "share/bash-completion/completions" / words[0]
        return self.use("bash", "-c", script, completions, *words).stdout.split()

    def test_the_demo_is_placed_and_agrees_with_its_rigs(self) -> None:
        capture = self.prefix / "share/shipcap/demo/capture.shipcap"
        self.assertIn("eng_01", self.use("shipcap", "correlate", capture, "--ship", "demo", "--emit").stdout)
        self.use("shipcap", "diff", capture, "--ship", "demo")

    def test_patch_xenia_has_its_sources(self) -> None:
        for name, text in XENIA_TREE.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(text)
        self.use("patch-xenia", ".")
        self.assertIn("patched and up to date", self.use(Path("tools/patch-xenia").resolve(), ".", "--check").stdout)

    def test_the_manual_is_clean_and_has_the_options(self) -> None:
        page = self.use("groff", "-man", "-ww", "-Tascii", "-P-cbou", self.prefix / "share/man/man1/patch-xenia.1")
        self.assertEqual(page.stderr, "")
        for text in ("SHIPCAP CORRELATE", "--bake TABLE", "--xex FILE", "--revert"):
            self.assertIn(text, page.stdout)

    def test_completion(self) -> None:
        self.assertEqual(self.complete("shipcap", "di"), ["diff", "discover"])
        self.assertEqual(self.complete("shipcap", "--v"), ["--version"])
        self.assertEqual(self.complete("shipcap", "dump", "--s"), ["--summary"])
        self.assertEqual(self.complete("shipcap", "dump", "di"), [])
        self.assertEqual(self.complete("patch-xenia", "--r"), ["--revert"])

    def test_every_help_has_an_example(self) -> None:
        commands = [["shipcap", name] for name in self.complete("shipcap", "")]
        for words in commands + [[program.name] for program in (self.prefix / "bin").iterdir()]:
            self.assertRegex(self.use(*words, "--help").stdout, rf"Examples?:\n  {re.escape(' '.join(words))} ")

    def test_the_hook_has_the_version_of_the_program(self) -> None:
        version = self.use("pkg-config", f"--with-path={self.prefix}/lib/pkgconfig", "--modversion", "shipcap-hook")
        self.assertRegex(version.stdout, r"^\d+\.\d+\.\d+$")
        self.assertEqual(self.use("shipcap", "--version").stdout, f"shipcap {version.stdout}")

    def test_uninstall_leaves_only_what_the_user_added(self) -> None:
        make("install", self.folder)
        own = self.folder / "opt/ship cap/share/shipcap/own.yaml"
        own.touch()
        make("uninstall", self.folder)
        self.assertEqual([path for path in self.folder.rglob("*") if not path.is_dir()], [own])


if __name__ == "__main__":
    unittest.main()
