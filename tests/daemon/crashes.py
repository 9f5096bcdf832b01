"""kill -9 at any moment."""

import itertools
import os
import random
import shutil
import signal
import time
import unittest

from studio import QUICK, StudioTest, picture


class Crashes(StudioTest):
    def assert_no_strays(self):
        self.assertEqual(list(self.root.rglob(".bhl-draft-*")), [])
        self.assertEqual({x.name for x in self.out.rglob("*.txt")}, {"status.txt"})

    def identities(self):
        folder = self.out / "a"
        entries = os.scandir(folder) if folder.exists() else ()
        return {x.name: (x.inode(), x.stat().st_mtime_ns) for x in entries if x.name[0].isdigit()}

    def test_100_kills(self):
        self.shoot(frames=())
        chance, seen, kills, frames = random.Random(1), {}, 0, 0
        while kills < 100:
            # There is always work left, however much of it the last run got through.
            while frames < len(seen) + 40:
                self.put(f"in/a/{frames}.jpg", picture())
                frames += 1
            run = self.start("run", *QUICK, self.root)
            # Most kills fall among jobs; the others at any time from the start.
            if kills % 5:
                self.until(lambda seen=seen: len(self.identities()) > len(seen))
            time.sleep(chance.random() * (0.005 if kills % 5 else 0.03))
            if run.poll() is None:
                (os.killpg if kills % 2 else os.kill)(run.pid, signal.SIGKILL)
            self.assertIn(run.wait(), (0, -signal.SIGKILL), run.log())
            kills += run.returncode == -signal.SIGKILL
            seen = self.identities() | seen
        self.run_all()

        self.assertEqual(self.status()["done"], frames)
        self.assertEqual(len(self.outputs()), frames)
        self.assertLessEqual(seen.items(), self.identities().items())
        self.assertEqual(len(set(self.jobs_done())), len(self.jobs_done()))
        self.assertEqual(self.previous(), [])
        self.assert_no_strays()
        made = set(self.outputs().values())
        self.bhl("run", *QUICK, "--redo", "in/a/0.jpg")
        self.assertEqual(made, {self.outputs()["a/0.jpg"]})

    def crash_at_every_step(self, *options):
        """Yields after each crash and the run that follows it."""
        old, start = self.outputs(), shutil.copytree(self.root, self.folder / "start")
        self.run_all(*options)
        new = self.outputs()
        self.with_faults()
        for step in itertools.count(1):
            shutil.rmtree(self.root)
            shutil.copytree(start, self.root)
            (self.switches / "crash").write_text(str(step))
            self.run_all(*options, status=None)
            if self.exit_status == 0:
                break
            (self.switches / "crash").unlink()
            for name, content in self.outputs().items():
                self.assertIn(content, (old[name], new[name]), step)
            self.run_all()
            self.assertEqual(self.outputs(), new, step)
            self.assert_no_strays()
            yield
        self.assertGreater(step, 10)

    def test_a_crash_at_every_step_of_replacing_outputs(self):
        self.shoot("[output one]\n[output two]\nformat = png")
        self.run_all()
        old = sorted(self.outputs().values())
        self.put("in/a/1.jpg", picture("astronaut"))
        for _ in self.crash_at_every_step():
            self.assertEqual(self.previous(), old)

    def test_a_crash_at_every_step_of_making_the_same_output_again(self):
        self.shoot()
        self.run_all()
        for _ in self.crash_at_every_step("--redo"):
            self.assertEqual(self.status()["done"], 1)

    def test_a_worker_killed_by_others_costs_no_job(self):
        self.with_faults("hold")
        self.shoot("fit = each", frames=("held.jpg",))
        run = self.start("run", *QUICK, self.root)
        self.until(lambda: any("held.jpg" in line for line in self.system_log()))
        with open(f"/proc/{run.pid}/task/{run.pid}/children") as children:
            os.kill(int(children.read()), signal.SIGKILL)
        (self.switches / "hold").unlink()
        self.assertEqual(run.wait(), 0)
        self.assertEqual(list(self.outputs()), ["a/held.jpg"])


if __name__ == "__main__":
    unittest.main()
