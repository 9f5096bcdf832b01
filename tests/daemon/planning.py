"""Which files are jobs, what their outputs are called, and when a shoot is handed over."""

import unittest

from studio import EXAMPLE, QUICK, StudioTest, picture

CHEAP = "intent = holistic\n"


class Planning(StudioTest):
    def test_skip_and_ignore(self):
        frames = ("1.jpg", "2.jpg", "test_3.JPG", "Rejects/4.jpg", "b/test_5.jpg", "b/6.jpg")
        self.shoot(CHEAP + "ignore = rejects, test_*.jpg", frames)
        self.put("in/a/2.jpg.bhl", "skip")
        self.put("in/a/test_3.JPG.bhl", "strength = 0.5")
        self.assertIn("2 done, 0 to do, 0 waiting", self.run_all())
        self.assertEqual(sorted(self.outputs()), ["a/1.jpg", "a/b/6.jpg"])
        self.assertIn("left out", self.bhl("check", "in/a/2.jpg.bhl"))
        self.bhl("run", *QUICK, "in/a/2.jpg")
        (self.root / "in/a/2.jpg.bhl").unlink()
        self.run_all()
        self.assertEqual(self.jobs_done(), ["a/1.jpg", "a/2.jpg", "a/b/6.jpg"])

    def test_only_a_capture_one_sessions_trash_is_no_job(self):
        self.shoot(CHEAP, ("session/Trash/1.jpg", "session/Output/2.jpg", "Trash/3.jpg"))
        self.put("in/a/session/session.cosessiondb", "SQLite")
        self.run_all()
        self.assertEqual(sorted(self.outputs("a")), ["Trash/3.jpg", "session/Output/2.jpg"])

    def test_a_raw_file_waits_for_its_jpeg(self):
        self.shoot(CHEAP, ("1.CR3",))
        self.assertIn("1 waiting, 0 failed", self.run_all())
        self.assertIn("JPEG or TIFF", self.read("a/1.CR3.waiting.txt"))
        self.put("in/a/1.jpg", picture())
        self.assertIn("1 done, 0 to do, 0 waiting", self.run_all())
        self.assertFalse((self.out / "a/1.CR3.waiting.txt").exists())

    def test_a_picture_without_an_extension_is_not_passed_over_in_silence(self):
        self.shoot(CHEAP, ("scan", "1.jpg.part"))
        self.put("in/a/README", "not a picture")
        self.run_all(status=None)
        status = self.status()
        self.assertEqual(status["done"] + status["failed"], 1)

    def test_names_and_their_clashes(self):
        self.shoot(CHEAP + "name = {name}_web", ("1.jpg", "2.jpg", "3.jpg"))
        self.put("in/a/3.jpg.bhl", "name = 2_WEB")
        self.assertIn("would also be written", self.run_all(status=1))
        self.assertEqual(list(self.outputs()), ["a/1_web.jpg"])

    def test_long_names_have_a_note_each(self):
        self.shoot(frames=())
        for i in range(2):
            self.put(f"in/a/{'é' * 124}{i}.jpg", "long enough to be judged as no picture at all")
        self.run_all(status=1)
        notes = [x.name.encode() for x in self.out.glob("a/*.error.txt")]
        self.assertEqual(len(notes), 2)


class Handover(StudioTest):
    def setUp(self):
        super().setUp()
        script = '#!/bin/sh\ntest ! -e "$0.fails" && printf "%s\\n" "$@" >> "$0.log"\n'
        self.program = self.put("../on done", script)
        self.program.chmod(0o755)
        self.option = f"--on-done={self.program}"

    def calls(self):
        log = self.folder / "on done.log"
        return log.read_text().replace(f"{self.out}/", "").splitlines() if log.exists() else []

    def test_once_for_each_completion(self):
        odd = "it's $(a) *; b"
        self.put(f"in/{odd}/folder.bhl", EXAMPLE + CHEAP)
        self.put(f"in/{odd}/1.jpg", picture())
        self.shoot(CHEAP, ("1.jpg", "2.psd"))
        self.run_all(self.option, status=1)
        self.assertEqual(self.calls(), [odd])
        (self.root / "in/a/2.psd").unlink()
        for _ in range(2):
            self.run_all(self.option)
            (self.root / "in/a/1.jpg").touch()
        self.assertEqual(self.calls(), [odd, "a"])
        self.put("in/a/retake.jpg", picture())
        self.run_all(self.option)
        self.assertEqual(self.calls(), [odd, "a", "a"])

    def test_a_program_that_failed_is_run_again(self):
        self.shoot(CHEAP)
        fails = self.put("../on done.fails", "")
        self.assertIn("--on-done failed for in/a", self.run_all(self.option, status=1))
        fails.unlink()
        self.run_all(self.option)
        self.assertEqual(self.calls(), ["a"])

    def test_a_watch_waits_until_the_shoot_is_quiet(self):
        self.shoot(CHEAP)
        watch = self.watch(self.option, "--patience=1000")
        self.until_status("1 done")
        self.end(watch)
        self.assertEqual(self.calls(), [])
        self.watch(self.option, "--patience=0.2")
        self.until(self.calls)


if __name__ == "__main__":
    unittest.main()
