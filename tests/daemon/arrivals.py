"""Files come in any order and in any way, and inotify may say nothing of them."""

import itertools
import pathlib
import shutil
import signal
import time
import unittest

from studio import EXAMPLE, QUICK, StudioTest, picture


class Arrivals(StudioTest):
    def test_parts_in_any_order(self):
        self.watch()
        parts = {"1.jpg": picture(), "1.jpg.bhl": "example = e.jpg", "e.jpg": picture("coffee")}
        orders = list(itertools.permutations(parts))
        for turn in range(3):
            for i, order in enumerate(orders):
                self.put(f"in/{i}/{order[turn]}", parts[order[turn]])
            time.sleep(0.2)
        self.until_status("6 done, 0 to do, 0 waiting, 0 failed")
        self.assertEqual(len(set(self.outputs().values())), 1)

    def test_renames_whole_folders_and_litter(self):
        self.watch()
        litter = ["._1.jpg", ".DS_Store", "Thumbs.db", "@eaDir/1.jpg/t.jpg", "~2.jpg", "2.jpg.part"]
        for name in ["1.jpg", "b/3.jpg", "._folder.bhl", *litter]:
            self.put(f"staging/{name}", picture())
        self.put("staging/folder.bhl", EXAMPLE)
        (self.root / "staging").rename(self.root / "in/a")
        self.until_status("2 done, 0 to do, 0 waiting, 0 failed")
        (self.root / "in/a/2.jpg.part").rename(self.root / "in/a/2.jpg")
        self.until_status("3 done, 0 to do, 0 waiting, 0 failed")
        self.assertEqual(sorted(self.outputs()), ["a/1.jpg", "a/2.jpg", "a/b/3.jpg"])

    def test_nothing_starts_within_the_settle_time(self):
        self.shoot()
        self.bhl("run", ".")
        self.assertGreaterEqual(self.timings()[0]["ms"]["wait"], 2000)

    def test_half_copied_files_wait(self):
        self.shoot("fit = each", frames=())
        whole = {}
        for suffix in (".jpg", ".png", ".tif", ".webp"):
            data = picture(suffix=suffix)
            cut = len(data) - 600
            for name, part in (("short", data[:cut]), ("padded", data[:cut] + bytes(600))):
                whole[f"a/{name}{suffix}"] = data
                self.put(f"in/a/{name}{suffix}", part)
        whole["a/empty.jpg"] = picture()
        self.put("in/a/empty.jpg", b"")
        self.watch()
        self.until_status("0 done, 0 to do, 9 waiting, 0 failed")
        for name, data in whole.items():
            self.put(f"in/{name}", data)
        self.until_status("9 done")
        self.assertEqual(self.previous(), [])

    def test_a_half_copied_example_waits(self):
        self.shoot()
        self.put("looks/hero.jpg", picture("coffee")[:-600])
        self.assertIn("looks/hero.jpg is damaged", self.run_all(status=75))
        self.put("looks/hero.jpg", picture("coffee"))
        self.run_all()

    def test_patience_ends(self):
        self.shoot("fit = each", frames=())
        self.put("in/a/black end.png", picture(suffix=".png") + bytes(5000))
        self.put("in/a/stalled.jpg", picture()[:-600])
        self.watch("--patience=0.1")
        self.until_there("a/black end.png")
        self.until_there("a/stalled.jpg.error.txt")
        self.assertIn("copy it again", self.read("a/stalled.jpg.error.txt"))

    def test_a_source_that_changes_during_its_job_is_not_published(self):
        self.with_faults("hold")
        self.shoot("fit = each", frames=("held.jpg",))
        run = self.start("run", *QUICK, self.root)
        self.until(lambda: any("held.jpg" in line for line in self.system_log()))
        self.put("new.jpg", picture("astronaut")).rename(self.root / "in/a/held.jpg")
        (self.switches / "hold").unlink()
        self.assertEqual(run.wait(), 0)
        self.assertEqual(
            [x["source"]["bytes"] for x in self.timings()], [len(picture("astronaut"))]
        )

    def test_notes_come_and_go(self):
        self.put("in/a/1.jpg", picture())
        self.watch("--patience=0.3")
        self.until_there("a/1.jpg.waiting.txt")
        self.assertIn("no sidecar", self.read("a/1.jpg.waiting.txt"))
        self.shoot("strenght = 1", frames=())
        self.until_there("a/1.jpg.error.txt")
        self.assertIn("in/a/folder.bhl, line 2", self.read("a/1.jpg.error.txt"))
        self.shoot(frames=())
        self.until_status("1 done")
        self.until(lambda: not list(self.out.glob("a/1.jpg.*.txt")))
        heartbeat = self.read("status.txt")
        self.until(lambda: self.read("status.txt") != heartbeat)

    def test_without_inotify(self):
        self.with_faults("deaf")
        self.shoot()
        watch = self.watch()
        self.until_status("1 done")
        self.assertIn("max_user_watches", watch.log())
        self.put("in/a/new/2.jpg", picture())
        self.until_status("2 done")
        self.put("in/a/1.jpg", picture("astronaut"))
        self.until(lambda: self.jobs_done().count("a/1.jpg") == 2)

    def test_an_overflow_of_the_event_queue(self):
        self.shoot()
        self.put("in/flood/keep", "")
        watch = self.watch("--poll=1000")
        self.until_status("1 done")
        watch.send_signal(signal.SIGSTOP)
        for i in range(20000):
            self.put(f"in/flood/{i}.jpg", "no sidecar covers this")
        self.put("in/a/2.jpg", picture())
        watch.send_signal(signal.SIGCONT)
        self.until_status("2 done, 0 to do, 20000 waiting")
        if int(pathlib.Path("/proc/sys/fs/inotify/max_queued_events").read_text()) < 40000:
            self.assertIn("too many changes", watch.log())

    def test_the_folder_vanishes_and_returns(self):
        self.shoot()
        watch = self.watch()
        self.until_status("1 done")
        away = self.root.rename(self.folder / "away")
        self.root.mkdir()
        self.until(lambda: "has gone" in watch.log())
        (away / "in/a/2.jpg").write_bytes(picture())
        # A share comes back with other inodes. rmdir also shows that nothing was written meanwhile.
        self.root.rmdir()
        shutil.copytree(away, self.folder / "back").rename(self.root)
        self.until_status("2 done")
        self.assertEqual(self.jobs_done(), ["a/1.jpg", "a/2.jpg"])
        self.assertIn("already watching", self.bhl("watch", ".", status=1))


if __name__ == "__main__":
    unittest.main()
