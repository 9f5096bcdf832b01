"""A read that fails is never taken for an answer."""

import errno
import fcntl
import itertools
import json
import os
import shutil
import signal
import unittest

from studio import QUICK, StudioTest, picture

# A run of every read takes minutes, so the suite takes every STRIDE-th, and each test others.
STRIDE = 1 if os.environ.get("BHL_EVERY_READ") else 59


class Doubt(StudioTest):
    def state(self):
        records = [json.loads(x.read_text()) for x in self.root.glob(".bhl/jobs/*/*.json")]
        return {
            "outputs": self.outputs(),
            "previous": self.previous(),
            "looks": sorted(x.name for x in self.root.glob(".bhl/shoots/*.tif")),
            "owned": sorted(x["hash"] for record in records for x in record["outputs"]),
            "failures": [x["failure"] for x in records if "failure" in x],
        }

    def fail_at_each_read(self, cause, length, first):
        """One frame is done, one is to be redone, and a new one has the shoot reviewed."""
        self.shoot("intent = holistic", frames=("1.jpg", "2.jpg"))
        self.run_all()
        self.put("in/a/2.jpg.bhl", "strength = 0.5")
        self.put("in/a/3.jpg", picture("astronaut"))
        start = shutil.copytree(self.root, self.folder / "start")
        self.run_all("--workers=1")
        expected = self.state()
        self.with_faults()
        self.env |= {"FAULT_ERRNO": str(cause), "FAULT_LENGTH": str(length)}
        for read in itertools.count(min(first, STRIDE), STRIDE):
            shutil.rmtree(self.root)
            shutil.copytree(start, self.root)
            (self.switches / "fail").write_text(str(read))
            said = self.run_all("--workers=1", status=None)
            failed = [line for line in self.system_log() if line.startswith("failed")]
            (self.switches / "fail").unlink()
            (self.switches / "log").unlink(missing_ok=True)
            if not failed:
                break
            with self.subTest(read=read, failed=failed[0], said=said):
                # Only "there is no such file" may end a run, or leave work for the next.
                if cause == errno.ENOENT:
                    self.run_all()
                else:
                    self.assertEqual(self.exit_status, 0)
                for name, found in self.state().items():
                    self.assertTrue(found == expected[name], name)
        self.assertGreater(read, 100)

    def test_one_read_fails(self):
        self.fail_at_each_read(errno.ESTALE, 1, 5)

    def test_the_share_is_away_for_some_reads(self):
        self.fail_at_each_read(errno.EHOSTDOWN, 6, 25)

    def test_a_cache_says_that_a_file_is_absent(self):
        self.fail_at_each_read(errno.ENOENT, 1, 45)

    def test_an_error_that_does_not_pass_is_reported_and_not_stored(self):
        self.shoot()
        self.with_faults()
        self.env |= {"FAULT_ERRNO": str(errno.EIO), "FAULT_LENGTH": "1000000"}
        (self.switches / "fail").write_text("12")
        self.assertIn("Input/output error", self.run_all("--patience=0.3", status=75))
        (self.switches / "fail").unlink()
        self.run_all()
        self.assertEqual(list(self.outputs()), ["a/1.jpg"])

    def test_a_record_that_cannot_be_read_stays(self):
        self.shoot()
        self.run_all()
        (record,) = self.root.glob(".bhl/jobs/*/*.json")
        record.symlink_to(record.rename(self.folder / "away"))
        self.shoot("strength = 0.5", frames=())
        self.assertIn(record.name, self.run_all(status=1))
        self.assertTrue(record.is_symlink())
        (self.folder / "away").rename(record)
        self.run_all()
        self.assertEqual(len(self.previous()), 1)

    def test_a_damaged_record_is_set_aside_and_its_output_recognised(self):
        self.shoot()
        self.run_all()
        (record,) = self.root.glob(".bhl/jobs/*/*.json")
        record.write_text("{nonsense")
        self.assertIn("was damaged", self.run_all())
        self.assertEqual(record.with_suffix(".json.damaged").read_text(), "{nonsense")
        self.shoot("strength = 0.5", frames=())
        self.run_all()

    def test_a_shoots_damaged_or_missing_files_are_neither_used_nor_replaced(self):
        self.shoot("intent = look")
        self.run_all()
        self.put("in/a/retake.jpg", picture())
        for path in sorted(self.root.glob(".bhl/shoots/*")):
            good = path.read_bytes()
            path.write_bytes(good[:-40] + bytes(10) + good[-30:])
            self.assertIn("is damaged", self.run_all(status=1))
            if path.suffix == ".tif":
                path.unlink()
                self.assertIn("is missing", self.run_all(status=1))
            self.assertEqual(list(self.outputs()), ["a/1.jpg"])
            path.write_bytes(good)
        self.run_all()
        self.assertEqual(self.outputs()["a/retake.jpg"], self.outputs()["a/1.jpg"])

    def test_refit_mends_a_shoot_whose_look_has_gone(self):
        self.shoot("intent = look")
        self.run_all()
        next(self.root.glob(".bhl/shoots/*.tif")).unlink()
        self.shoot("intent = look\nrefit = 1", frames=("2.jpg",))
        self.run_all()

    def test_a_folder_that_can_be_listed_but_not_entered_fails(self):
        self.with_faults()
        self.shoot(frames=("shut/1.jpg",))
        self.assertIn("in/a/shut: permission denied", self.run_all(status=1))

    def test_a_lease_on_a_source_is_waited_for(self):
        self.shoot()
        with (self.root / "in/a/1.jpg").open("r+b") as leased:
            fcntl.fcntl(leased, fcntl.F_SETLEASE, fcntl.F_WRLCK)
            broken = []
            before = signal.signal(signal.SIGIO, lambda *_: broken.append(True))
            self.addCleanup(signal.signal, signal.SIGIO, before)
            run = self.start("run", *QUICK, self.root)
            self.until(lambda: broken)
        self.assertEqual(run.wait(), 0, run.log())


if __name__ == "__main__":
    unittest.main()
