#!/usr/bin/env python3
"""Shows that the comparison in tools/check-xenia fails when it should. The rest of that tool needs an emulator."""

import runpy
import unittest
from typing import Any

TOOL = runpy.run_path("tools/check-xenia")


def gun(x: float, skew: float = 0, **more: bool) -> dict[str, Any]:
    return {"name": "gun", "translation": [x, 2, 3], "basis": [[1, 0, 0], [0, 1, skew], [0, 0, 1]], **more}


def compare(*found: dict[str, Any]) -> str:
    return str(TOOL["compare"]({"parts": found}, {"parts": [gun(-5), gun(5)]}))


class CompareTest(unittest.TestCase):
    def test_instances_pair_in_any_order(self) -> None:
        self.assertEqual(compare(gun(5.009), gun(-5, 9e-6)), "2 instances, within 0.009 units and 9e-06 in the basis")

    def test_each_kind_of_difference_fails(self) -> None:
        for reason, found in (
            ("off by 0.011 units", [gun(-5), gun(5.011)]),
            ("1.1e-05 in its basis", [gun(-5), gun(5, 1.1e-5)]),
            ("off by 10 units", [gun(-5), gun(-5)]),
            ("wrong `mirrored`", [gun(-5), gun(5, mirrored=True)]),
            ("was not placed", [gun(-5)]),
            ("where there is none", [gun(-5), gun(5), gun(9)]),
        ):
            with self.assertRaisesRegex(TOOL["Failure"], reason):
                compare(*found)


if __name__ == "__main__":
    unittest.main()
