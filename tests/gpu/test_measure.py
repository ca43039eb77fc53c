"""`./x gpu` against a stand-in driver. VERIPTX and CUDA_HOME name the tools."""

import contextlib
import io
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import measure
from stand_in import StandIn

GPU = Path(measure.__file__).parent


class Measure(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.built = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run([GPU / "build", cls.built], check=True)

    def measure(self, folder, driver):
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            status = measure.main([str(folder), "--side=32", "--repeats=1"], driver)
        return status, [" ".join(line.split()) for line in printed.getvalue().splitlines()]

    def spoiled(self, old, new):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for file in self.built.glob("morton3d.*"):
            shutil.copy(file, folder)
        ours = folder / "morton3d.veriptx.ptx"
        self.assertIn(old, ours.read_text())
        ours.write_text(ours.read_text().replace(old, new))
        return self.measure(folder, StandIn())

    def test_every_launch_is_right_and_a_dozen_are_timed(self):
        driver = StandIn()
        status, lines = self.measure(self.built, driver)
        self.assertEqual((status, lines[0]), (0, "Stand-in, sm_86"), lines)
        self.assertEqual(sum(it.endswith("right right right") for it in lines), 28, lines)
        self.assertEqual(sum(it.endswith("2.000 4.000 4.000 0.500 0.500") for it in lines), 12, lines)
        self.assertEqual((lines[-1], driver.memory), ("geometric mean 0.500 0.500", {}))

    def test_a_wrong_result_fails(self):
        status, lines = self.spoiled("or.b", "and.b")
        self.assertEqual(status, 1)
        self.assertIn("morton3d WRONG right right", lines)
        self.assertTrue(lines[-2].endswith("DIFFERS from llc"), lines)

    def test_a_fault_names_its_file(self):
        status, lines = self.spoiled("ret;", "trap;")
        expected = "error: morton3d.veriptx.ptx: cuLaunchKernel gave CUDA_ERROR_LAUNCH_FAILED"
        self.assertEqual((status, lines[-1]), (2, expected))

    def test_with_no_gpu_it_says_so(self):
        expected = "error: there is no GPU to run on: cuInit gave CUDA_ERROR_NO_DEVICE"
        self.assertEqual(self.measure(self.built, StandIn(has_device=False)), (2, [expected]))
