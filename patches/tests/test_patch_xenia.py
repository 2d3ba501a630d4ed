#!/usr/bin/env python3
"""Runs tools/patch-xenia on made-up trees, which hold the anchors and nothing else of the hosts."""

import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

TOOL = Path("tools/patch-xenia").resolve()
FOLDER = "src/xenia/gpu/shipcap"
PROJECT = "src/xenia/gpu/premake5.lua"
PROCESSOR = "src/xenia/gpu/command_processor.cc"
PACKETS = "src/xenia/gpu/pm4_command_processor_implement.h"
GTK = "src/xenia/ui/window_gtk.cc"
WINDOWS = "src/xenia/ui/window_win.cc"

MASTER = {
    PROJECT: b"first()\nlocal_platform_files()\nlast()\n",
    "src/xenia/gpu/command_processor.h": b"// gpu/register_file.h\nint last;\n",
    PROCESSOR: b"\xef\xbb\xbfint first; // caf\xe9\nIssueSwap(1);\nint middle;\nIssueDraw(2);\n",
    "src/xenia/app/emulator_window.cc": b"// app/emulator_window.h\nemulator_initialized_ = true;\n",
    GTK: b"int Made::WindowEventHandler(GdkEvent* event) {\n}\n",
    WINDOWS: b"int first;\nint key = WM_KEYFIRST;\n",
}
CANARY = {**MASTER, PACKETS: MASTER[PROCESSOR], PROCESSOR: b"int no_packets_here;\n"}
REXGLUE = {
    "include/rex/graphics/command_processor.h": b"",
    "src/ui/CMakeLists.txt": b"add_library(rex::ui ALIAS made)\nlast()\n",
    "src/graphics/command_processor.cpp": b"// rex/graphics/command_processor.h\nIssueSwap(1);\nIssueDraw(2);\n",
    "src/ui/window.cpp": b"// rex/ui/window.h\nWindow::~Window() {\n}\nWindow::SetPresenter(Presenter* presenter) {\n}\n",
    "src/ui/window_gtk.cpp": MASTER[GTK],
    "src/ui/window_win.cpp": MASTER[WINDOWS],
}
ANCHORS = {
    "project": b"local_platform_files()",
    "declarations": b"gpu/register_file.h",
    "draw": b"IssueDraw(",
    "swap": b"IssueSwap(",
    "window-declarations": b"app/emulator_window.h",
    "window": b"emulator_initialized_ = true",
    "gtk-key": b"::WindowEventHandler(GdkEvent* event) {",
    "windows-key": b"WM_KEYFIRST",
}


def replaced(files: dict[str, bytes], old: bytes, new: bytes) -> dict[str, bytes]:
    return {name: text.replace(old, new) for name, text in files.items()}


class PatchTest(unittest.TestCase):
    def plant(self, files: dict[str, bytes]) -> None:
        self.tree = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="xénia tree ")))
        for name, text in files.items():
            (self.tree / name).parent.mkdir(parents=True, exist_ok=True)
            (self.tree / name).write_bytes(text)

    def text(self, name: str) -> bytes:
        return (self.tree / name).read_bytes()

    def edit(self, name: str, old: bytes, new: bytes) -> None:
        self.assertIn(old, self.text(name))
        (self.tree / name).write_bytes(self.text(name).replace(old, new))

    def snapshot(self) -> dict[Path, tuple[int, bytes | None]]:
        return {p: (p.stat().st_mode, p.read_bytes() if p.is_file() else None) for p in self.tree.rglob("*")}

    def tool(self, *options: str, status: int = 0, file_limit: int | None = None) -> str:
        def limit() -> None:
            if file_limit:
                resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))

        run = subprocess.run([TOOL, self.tree, *options], capture_output=True, text=True, preexec_fn=limit)
        self.assertEqual(run.returncode, status, run.stderr)
        return run.stderr if status else run.stdout

    def assert_refused(self, reason: str, *options: str, status: int = 1, file_limit: int | None = None) -> None:
        before = self.snapshot()
        self.assertIn(reason, self.tool(*options, status=status, file_limit=file_limit))
        self.assertEqual(self.snapshot(), before)

    def other_host(self, sources: str, lines: str) -> list[str]:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "old.c").write_text("int old;\n")
        (folder / "new.c").write_text("int new;\n")
        (folder / "patch.toml").write_text(
            f'folder = "hook"\nsources = ["{sources}"]\n'
            f'[insert.call]\nfiles = ["main.c"]\nafter = "two"\nlines = "{lines}"\n'
        )
        return ["--patch", str(folder / "patch.toml")]

    def test_calls_land_at_their_anchors(self) -> None:
        for files, name in (MASTER, PROCESSOR), (CANARY, PACKETS):
            self.plant(files)
            self.tool()
            self.assertRegex(self.text(name), rb"(?s)first.*record_swap.*IssueSwap.*middle.*record_draw.*IssueDraw")
            self.assertRegex(self.text(PROJECT), rb"(?s)local_platform_files\(\)\n *-- shipcap.*\nlast\(\)\n$")
        self.assertEqual(self.text(PROCESSOR), CANARY[PROCESSOR])

    def test_hook_and_glue_are_copied(self) -> None:
        self.plant(MASTER)
        self.tool()
        for source in "capture/shipcap_hook.h", "patches/xenia/shipcap_xenia.cc":
            self.assertEqual(self.text(f"{FOLDER}/{Path(source).name}"), Path(source).read_bytes())
        self.assertFalse((self.tree / FOLDER / "build.mk").exists())

    def test_rexglue_is_recognised(self) -> None:
        self.plant(REXGLUE)
        self.assertIn("not patched; all 9 anchors fit", self.tool("--check"))
        self.tool()
        self.assertIn("patched and up to date", self.tool("--check"))
        for name, pattern in {
            "src/ui/CMakeLists.txt": rb"made\)\n# shipcap begin.*target_sources.*\n# shipcap end project\nlast",
            "src/graphics/command_processor.cpp": rb"record_swap.*IssueSwap.*record_host_draw.*IssueDraw",
            "src/ui/window.cpp": rb"~Window.*::detach.*SetPresenter.*::attach",
            "src/ui/window_gtk.cpp": rb"WindowEventHandler.*GDK_KEY_F10",
            "src/ui/window_win.cpp": rb"VK_F10.*WM_KEYFIRST",
        }.items():
            self.assertRegex(self.text(name), b"(?s)" + pattern)

    def test_each_host_gets_the_shared_glue_and_its_own(self) -> None:
        for files, folder, host in (MASTER, FOLDER, "xenia"), (REXGLUE, "src/ui/shipcap", "rexglue"):
            self.plant(files)
            self.tool()
            for source in Path("patches/glue/shipcap_glue.cc"), Path(f"patches/{host}/shipcap_host.h"):
                self.assertEqual(self.text(f"{folder}/{source.name}"), source.read_bytes())
            glue = {path.name for path in (self.tree / folder).glob("*.cc")}
            self.assertEqual(glue, {"shipcap_glue.cc", f"shipcap_{host}.cc"})

    def test_tree_of_two_hosts_needs_a_choice(self) -> None:
        self.plant({**MASTER, **REXGLUE})
        self.assert_refused("fits several hosts; give --patch")
        self.tool("--patch", "patches/rexglue/patch.toml")
        self.assertEqual({name: self.text(name) for name in MASTER}, MASTER)

    def test_own_anchor_replaces_the_inherited_one(self) -> None:
        self.plant({
            "main.c": b"one\ntwo\n",
            "base.toml": b'[insert.call]\nafter = "two"\nlines = "call();"\n',
            "own.toml": b'base = "base.toml"\nfolder = "hook"\nsources = []\n'
            b'[insert.call]\nfiles = ["main.c"]\nbefore = "one"\n',
        })
        self.tool("--patch", str(self.tree / "own.toml"))
        self.assertRegex(self.text("main.c"), rb"(?s)call\(\);.*one\ntwo\n$")

    def test_twice_is_once_and_touches_nothing(self) -> None:
        self.plant(CANARY)
        self.tool()
        once = self.snapshot()
        for path in once:
            os.utime(path, (0, 0))
        self.assertIn("already patched", self.tool())
        self.assertEqual(self.snapshot(), once)
        self.assertEqual({path.stat().st_mtime for path in once}, {0})

    def test_revert_is_exact(self) -> None:
        crlf = replaced(CANARY, b"\n", b"\r\n")
        unended = {name: text.rstrip() for name, text in crlf.items()}
        for files in MASTER, REXGLUE, replaced(REXGLUE, b"\n", b"\r\n"), crlf, unended, replaced(MASTER, b";\n", b";\r\n"):
            self.plant(files)
            (self.tree / list(files)[-1]).chmod(0o754)
            before = self.snapshot()
            self.tool()
            self.assertNotEqual(self.snapshot(), before)
            self.assertIn("reverted", self.tool("--revert"))
            self.assertEqual(self.snapshot(), before)

    def test_crlf_files_stay_crlf(self) -> None:
        self.plant(replaced(CANARY, b"\n", b"\r\n"))
        self.tool()
        for name in CANARY:
            self.assertNotRegex(self.text(name), rb"(?<!\r)\n")

    def test_revert_after_git_converted_line_endings(self) -> None:
        self.plant(MASTER)
        self.tool()
        for path, (_, text) in self.snapshot().items():
            if text:
                path.write_bytes(text.replace(b"\n", b"\r\n"))
        self.tool("--revert")
        self.assertEqual({name: self.text(name) for name in MASTER}, replaced(MASTER, b"\n", b"\r\n"))
        self.assertFalse((self.tree / FOLDER).exists())

    def test_each_missing_anchor_is_named(self) -> None:
        for name, anchor in ANCHORS.items():
            self.plant(replaced(CANARY, anchor, b"gone"))
            self.assert_refused(f"anchor '{name}' (`{anchor.decode()}`) was not found")

    def test_repeated_anchor_is_named_with_its_lines(self) -> None:
        self.plant({**MASTER, WINDOWS: b"WM_KEYFIRST\n\nWM_KEYFIRST\n"})
        for options in (), ("--check",):
            self.assert_refused("'windows-key' (`WM_KEYFIRST`) stands 2 times, on lines 1, 3", *options)

    def test_missing_file_is_named(self) -> None:
        self.plant({name: text for name, text in MASTER.items() if name != GTK})
        self.assert_refused(f"anchor 'gtk-key' needs the file {GTK}")

    def test_wrong_folder_is_refused(self) -> None:
        self.plant({"README": b"not an emulator"})
        self.assert_refused("is not the top folder of a known host")
        self.assert_refused("has none of the files", "--revert", "--patch", "patches/xenia/patch.toml")
        self.tree /= "absent"
        self.assertIn("no such folder", self.tool(status=2))

    def test_check_reports_and_changes_nothing(self) -> None:
        self.plant(MASTER)
        before = self.snapshot()
        self.assertIn("not patched", self.tool("--check"))
        self.assertEqual(self.snapshot(), before)
        self.tool()
        self.assertIn("patched and up to date", self.tool("--check"))

    def test_failed_write_is_undone(self) -> None:
        # The made-up files fit under this limit and are written first; the hook's sources do not fit.
        self.plant(MASTER)
        self.assert_refused("File too large", status=2, file_limit=4000)

    def test_edits_outside_blocks_survive(self) -> None:
        self.plant(MASTER)
        self.tool()
        self.edit(WINDOWS, b"int first;", b"int mine;")
        self.tool("--revert")
        self.assertEqual(self.text(WINDOWS), b"int mine;\nint key = WM_KEYFIRST;\n")

    def test_edits_to_our_lines_are_never_lost(self) -> None:
        for name, old, reason in (
            (WINDOWS, b"VK_F10", "window_win.cc:2: the block 'windows-key' was edited"),
            (WINDOWS, b"shipcap end", "lost its partner"),
            (f"{FOLDER}/shipcap_glue.cc", b"kF10", "shipcap_glue.cc: was added or edited"),
        ):
            self.plant(MASTER)
            self.tool()
            self.edit(name, old, b"mine")
            self.assert_refused(reason)
            self.assert_refused(reason, "--revert")

    def test_newer_patch_replaces_older(self) -> None:
        self.plant({"main.c": b"one\ntwo"})
        self.tool(*self.other_host("old.c", "old();"))
        newer = self.other_host("new.c", "new();")
        self.assertIn("out of date", self.tool("--check", *newer))
        self.tool(*newer)
        self.assertRegex(self.text("main.c"), rb"^one\ntwo\n// shipcap begin call \w+\nnew\(\);\n// shipcap end call$")
        self.assertEqual(sorted(os.listdir(self.tree / "hook")), ["installed.txt", "new.c"])
        self.tool("--revert", *newer)
        self.assertEqual(self.text("main.c"), b"one\ntwo")

    def test_bad_description_is_named(self) -> None:
        self.plant({"main.c": b"two\n"})
        self.assert_refused("patch.toml: no source file matches", *self.other_host("*.cc", "x"), status=2)
        self.assert_refused("line 6", *self.other_host("old.c", "\n"), status=2)


if __name__ == "__main__":
    unittest.main()
