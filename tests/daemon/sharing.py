"""Several bhl in one hot folder."""

import shlex
import shutil
import signal
import subprocess
import unittest

from studio import BHL, QUICK, StudioTest, picture


class Sharing(StudioTest):
    def add_frames(self, count):
        self.shoot(frames=())
        for i in range(count):
            self.put(f"in/a/it's {i}.jpg", picture(("cat", "astronaut")[i % 2]))
        return sorted(f"a/it's {i}.jpg" for i in range(count))

    def assert_each_done_once_with_one_look(self, jobs):
        self.assertEqual(self.jobs_done(), jobs)
        self.assertEqual(len(set(self.outputs().values())), 2)
        self.assertEqual(self.previous(), [])

    def test_a_second_watch_is_refused_until_the_first_dies(self):
        first = self.watch()
        self.assertIn("already watching", self.bhl("watch", ".", status=1))
        self.assertEqual(self.status()["activity"], "watching")
        first.send_signal(signal.SIGKILL)
        first.wait()
        self.assertEqual(self.status()["activity"], "not running")
        self.watch()

    def test_runs_beside_a_watch(self):
        jobs = self.add_frames(40)
        runs = [self.start("run", *QUICK, self.root) for _ in range(2)]
        self.watch()
        self.assertEqual([run.wait() for run in runs], [0, 0])
        self.until_status("40 done")
        self.assert_each_done_once_with_one_look(jobs)

    def test_two_runs_whose_locks_keep_nobody_out_do_not_fail_each_other(self):
        self.with_faults("leased")
        jobs = self.add_frames(16)
        for sidecar in ("", "strength = 0.5"):
            self.shoot(sidecar, frames=())
            runs = [self.start("run", *QUICK, self.root) for _ in range(2)]
            self.assertEqual([run.wait() for run in runs], [0, 0], [run.log() for run in runs])
            self.assertEqual(sorted(self.outputs()), jobs)
            self.assertEqual(len(set(self.outputs().values())), 2)
            self.assertEqual(self.status()["done"], 16)

    def test_one_file_of_a_large_folder_costs_no_more_reads_than_of_a_smaller(self):
        self.with_faults()
        self.env["FAULT_ERRNO"] = "0"
        reads = []
        for count in (250, 1000):
            self.shoot("intent = holistic", frames=[f"{i}.jpg" for i in range(count)])
            self.bhl("run", *QUICK, f"in/a/{count - 1}.jpg")
            counter = self.put("../switches/fail", "1000000")
            self.bhl("run", *QUICK, f"in/a/{count - 2}.jpg")
            # Each name is one call of readdir(), which asks the system for hundreds at a time.
            reads.append(counter.stat().st_size - count)
        self.assertLess(reads[1], reads[0] + 50)
        self.assertFalse((self.out / "a/proof.html").exists())
        self.assertEqual(len(self.outputs()), 4)

    def test_zeros_from_a_power_cut_spoil_no_line_of_the_timings(self):
        for count, log in enumerate((bytes(300), b'{"version":1,"job":"a"}\n{"ver' + bytes(9000))):
            self.put("out/timings.jsonl", log)
            self.shoot(frames=(f"{count}.jpg",))
            self.run_all()
            self.assertEqual(self.jobs_done(), ["a"] * count + [f"a/{count}.jpg"])

    @unittest.skipUnless(shutil.which("parallel"), "needs GNU parallel")
    def test_gnu_parallel(self):
        jobs, bhl = self.add_frames(12), shlex.quote(BHL)
        line = f"{bhl} pending -0 . | parallel -0 -j4 {bhl} run --settle=0"
        env = self.env | {"HOME": str(self.folder), "PARALLEL_SHELL": "/bin/sh"}
        subprocess.run(line, shell=True, cwd=self.root, env=env, capture_output=True, check=True)
        self.assert_each_done_once_with_one_look(jobs)
        self.assertIn("12 done", self.read("a/proof.html"))


if __name__ == "__main__":
    unittest.main()
