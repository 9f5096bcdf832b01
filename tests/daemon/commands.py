"""Each command, as it is typed."""

import json
import os
import pty
import shutil
import subprocess
import unittest

from studio import BHL, EXAMPLE, QUICK, StudioTest, delta_e, header, picture, vips


class Folder(StudioTest):
    def test_the_sample_of_a_new_folder_works_with_every_line_enabled(self):
        shutil.rmtree(self.root)
        self.root.mkdir()
        self.bhl("init", ".")
        self.assertEqual(
            sorted(os.listdir(self.root)), [".bhl", "in", "looks", "out", "sample.bhl"]
        )
        lines = (self.root / "sample.bhl").read_text().splitlines()
        enabled = [
            x.removeprefix("# ") for x in lines if " = " in x or x.startswith("# [")
        ]
        self.put("in/a/folder.bhl", "\n".join(enabled))
        self.put("in/a/1.jpg", picture())
        self.put("looks/hero.jpg", picture("coffee"))
        self.run_all()
        self.assertEqual(sorted(self.outputs()), ["a/master/1.tif", "a/web/1_web.jpg"])

        self.put("sample.bhl", "mine")
        self.bhl("init", ".")
        self.assertEqual((self.root / "sample.bhl").read_text(), "mine")

    def test_a_folder_of_a_group_stays_writable_for_it(self):
        self.addCleanup(os.umask, os.umask(0o022))
        self.root.chmod(0o775)
        self.shoot()
        self.run_all()
        made = [*self.out.rglob("*"), *(self.root / ".bhl").rglob("*")]
        self.assertEqual({path.stat().st_mode & 0o022 for path in made}, {0o020})

    def test_mistakes_on_the_command_line(self):
        self.assertIn("bhl init", self.bhl("watch", "..", status=1))
        self.assertIn("bhl init", self.bhl("run", "..", status=1))
        self.assertIn("there is no", self.bhl("run", "in/absent.jpg", status=1))
        self.assertIn("usage", self.bhl("run", status=2))
        self.assertIn("--workers", self.bhl("run", "--workers", "0", ".", status=2))
        self.assertIn("no command", self.bhl("wacth", status=2))
        self.put("in/notes.txt", "text")
        self.assertIn("neither", self.bhl("run", "in/notes.txt", status=1))

    def test_run_keeps_to_the_files_named(self):
        self.shoot(frames=("1.jpg", "2.jpg", "3.jpg", "deep/4.jpg"))
        self.put("in/a/2.jpg.bhl", "strength = 0.5")
        self.bhl("run", *QUICK, "in/a/1.jpg", "in/a/2.jpg.bhl")
        self.assertEqual(self.jobs_done(), ["a/1.jpg", "a/2.jpg"])
        self.bhl("run", *QUICK, "in/a/deep")
        self.assertEqual(self.bhl("pending", "-0", "."), f"{self.root}/in/a/3.jpg\0")
        self.bhl("run", *QUICK, "in/a/folder.bhl")
        self.assertEqual(self.bhl("pending", "."), "")
        self.bhl("run", *QUICK, "--redo", "in/a/1.jpg")
        self.assertEqual(self.jobs_done().count("a/1.jpg"), 2)
        self.assertEqual(len(self.jobs_done()), 5)

    def test_status_and_exit_status(self):
        self.shoot(frames=("1.jpg", "2.jpg"))
        self.put("in/uncovered.jpg", picture())
        self.assertEqual(self.status()["to_do"], 2)
        self.run_all()
        self.put("in/a/3.jpg.bhl", "strength = 1")
        self.assertIn("there is no in/a/3.jpg", self.run_all(status=75))
        self.put("in/a/4.jpg", "not a picture, though long enough to be one")
        self.run_all(status=1)
        self.put("in/a/5.jpg", picture())

        status = self.status()
        self.assertEqual(
            [status[k] for k in ("done", "to_do", "waiting", "failed")], [2, 1, 2, 1]
        )
        self.assertGreater(status["per_minute"], 0)
        self.assertGreater(status["seconds_left"], 0)
        causes = {problem["job"]: problem["cause"] for problem in status["problems"]}
        self.assertIn("no sidecar", causes["uncovered.jpg"])
        self.assertIn("export a TIFF", causes["a/4.jpg"])
        self.assertIn(causes["a/3.jpg"], self.bhl("status", "--settle", "0", "."))

    def test_each_shoot_has_a_status_of_its_own(self):
        self.shoot(frames=("1.jpg", "2.jpg"))
        self.put("in/b/folder.bhl", EXAMPLE)
        self.put("in/b/1.jpg", picture())
        self.put("in/b/2.jpg", "not a picture, though long enough to be one")
        self.run_all(status=1)
        self.assertRegex(
            self.read("a/status.txt"), "(?s)complete\n2 done, 0 to do.*1.jpg"
        )
        self.assertRegex(
            self.read("b/status.txt"), "(?s)held up\n1 done.*b/2.jpg failed"
        )
        self.assertIn("3 done", self.read("status.txt"))
        for shoot, counts in (("in/a", [2, 0]), ("out/b/", [1, 1]), ("in", [3, 1])):
            status = json.loads(self.bhl("status", "--json", "--settle", "0", shoot))
            self.assertEqual([status["done"], status["failed"]], counts)
        self.assertIn("not a shoot", self.bhl("status", "looks", status=1))

    def test_metrics(self):
        def metrics(path):
            lines = self.bhl(
                "status", "--prometheus", "--settle", "0", path
            ).splitlines()
            samples = [
                line.rsplit(" ", 1) for line in lines if not line.startswith("#")
            ]
            return {
                name.replace(f'folder="{self.root}",', ""): float(x)
                for name, x in samples
            }

        self.shoot(frames=("1.jpg", "2.jpg"))
        self.put('in/a/say "no"\\/3.jpg.bhl', "strength = 1")
        self.assertEqual(metrics(".")['bhl_jobs{shoot="",state="to_do"}'], 2)
        self.run_all(status=75)
        whole = metrics(".")
        self.assertEqual(whole['bhl_jobs{shoot="",state="done"}'], 2)
        self.assertEqual(whole['bhl_watching{shoot=""}'], 0)
        logged = sum(entry["ms"]["total"] for entry in self.timings()) / 2000
        self.assertAlmostEqual(
            whole['bhl_job_stage_seconds{shoot="",stage="total"}'], logged, 2
        )
        part = metrics('in/a/say "no"\\')
        self.assertEqual(part[r'bhl_jobs{shoot="a/say \"no\"\\",state="waiting"}'], 1)

    def test_progress_shows_on_a_terminal_only(self):
        self.shoot()
        ours, theirs = pty.openpty()
        subprocess.run([BHL, "run", *QUICK, self.root], stderr=theirs, check=True)
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as terminal, self.assertRaises(OSError):
            while True:
                shown += terminal.read(4096)
        self.assertRegex(shown.decode(), r"\[#{20}\] 1 done")
        self.assertNotIn("#", self.run_all("--redo"))

    def test_timings(self):
        self.shoot("fit = each\n[output big]\n[output small]\nsize = 32")
        stages = ["wait", "analyse", "fit", "render", "sync", "total"]
        self.assertRegex(self.run_all(), "a/1.jpg: 64x.*" + ".*".join(stages))
        (entry,) = self.timings()
        self.assertEqual(list(entry["ms"]), stages)
        self.assertEqual(entry["source"]["bytes"], len(picture()))
        self.assertEqual(entry["intent"], "mood")
        self.assertEqual([output["width"] for output in entry["outputs"]], [64, 32])
        self.assertLessEqual(
            sum(entry["ms"][k] for k in stages[1:-1]), entry["ms"]["total"] + 3
        )

    def test_the_timings_log_is_bounded(self):
        self.shoot()
        self.run_all()
        line = self.read("timings.jsonl")
        for _ in range(2):
            self.put("out/timings.jsonl", line * ((8 << 20) // len(line) + 1))
            self.run_all("--redo")
            self.assertEqual(len(self.timings()), 1)
        self.assertEqual(len(list(self.out.glob("timings*"))), 2)


class Transfer(StudioTest):
    def setUp(self):
        super().setUp()
        self.source = self.put("cat.png", picture(suffix=".png"))
        self.example = self.root / "looks/hero.jpg"

    def transfer(self, *words, status=0):
        return self.bhl("transfer", self.source, self.example, *words, status=status)

    def test_a_private_source_has_a_private_result(self):
        (self.root / "cat.png").chmod(0o600)
        self.transfer("out.png")
        self.assertEqual((self.root / "out.png").stat().st_mode & 0o777, 0o600)

    def test_a_whole_profile_that_is_no_look_is_not_called_damaged(self):
        vips("icc_transform", self.source, self.root / "p3.jpg", "p3")
        jpeg = (self.root / "p3.jpg").read_bytes()
        start = jpeg.index(b"acsp") - 36
        size = int.from_bytes(jpeg[start : start + 4], "big")
        self.example = self.put("p3.icc", jpeg[start : start + size])
        said = self.transfer("out.png", status=1)
        self.assertRegex(said, r"p3\.icc: .* not a look")
        self.assertNotIn("damaged", said)

    def test_it_is_the_operation(self):
        for operation, words in (
            ("bhl_transfer", ()),
            ("edm_transfer", ("--method", "edm")),
        ):
            self.transfer("out.png", "--strength", "80%", "--force", *words)
            vips(
                operation,
                self.source,
                self.example,
                self.root / "v.png",
                "--strength",
                0.8,
            )
            self.assertEqual(delta_e(self.root / "out.png", self.root / "v.png"), 0)
            self.assertGreater(delta_e(self.root / "out.png", self.source), 2)

    def test_saved_looks(self):
        for name, words in (
            ("look.cube", ()),
            ("hald.png", ()),
            ("hald.tif", ("--look",)),
        ):
            vips("bhl_fit", self.source, self.example, self.root / name)
            vips("bhl_apply", self.source, self.root / name, self.root / "v.png")
            self.bhl("transfer", self.source, name, "out.png", "-f", *words)
            self.assertEqual(delta_e(self.root / "out.png", self.root / "v.png"), 0)
        text = self.bhl(
            "transfer", self.source, "look.cube", "x.png", "--intent=look", status=1
        )
        self.assertIn("no effect", text)
        square = self.put("square.png", picture("astronaut", ".png", 216))
        self.assertEqual(
            (header(square)["width"], header(square)["height"]), ("216", "216")
        )
        self.bhl("transfer", self.source, square, "x.png", "--intent=look")

    def test_it_replaces_only_when_forced_and_never_an_input(self):
        self.put("out.png", "mine")
        self.assertIn("--force", self.transfer("out.png", status=1))
        self.assertEqual((self.root / "out.png").read_text(), "mine")
        self.transfer("out.png", "--force", "--size", "32")
        self.assertEqual(header(self.root / "out.png")["width"], "32")

        os.link(self.source, self.root / "hard.png")
        os.symlink(self.source, self.root / "soft.png")
        for name in ("cat.png", "hard.png", "soft.png", "looks/../looks/hero.jpg"):
            self.assertIn("is an input", self.transfer(name, "--force", status=1))
        self.assertIn(
            "is an input", self.transfer("out.png", "-f", "--mask=out.png", status=1)
        )
        self.assertEqual(self.source.read_bytes(), picture(suffix=".png"))

    def test_a_failure_leaves_nothing(self):
        self.put("cat.png", picture(suffix=".png")[:-2000])
        before = sorted(os.listdir(self.root))
        self.assertIn("cat.png is damaged", self.transfer("out.png", status=1))
        self.assertEqual(sorted(os.listdir(self.root)), before)

    def test_a_sidecar_gives_the_same(self):
        self.put("in/a/1.png", picture(suffix=".png"))
        for method in ("bhl", "edm"):
            self.put("in/a/1.png.bhl", EXAMPLE + f"method = {method}\nstrength = 0.7")
            self.run_all()
            self.transfer("out.png", "-f", "--method", method, "--strength", "0.7")
            self.assertEqual(
                self.outputs()["a/1.png"], (self.root / "out.png").read_bytes()
            )
        self.assertEqual(self.timings()[-1]["intent"], "edm")
        self.put("in/a/1.png.bhl", EXAMPLE + "strength = 0")
        self.run_all()
        self.assertEqual(self.timings()[-1]["intent"], "none")

    def test_it_says_when_a_match_is_unsure(self):
        stranger = self.put("stranger.jpg", picture("dandelions"))
        text = self.bhl("transfer", self.source, stranger, "a.png", "--intent=match")
        self.assertRegex(text, r"cat.png: the match is unsure \(confidence 0\.[0-4]")
        self.assertEqual(
            self.bhl("transfer", self.source, self.source, "b.png", "--intent=match"),
            "",
        )

    def test_trims_need_no_example(self):
        self.bhl("transfer", "--exposure", "-1", self.source, "none", "out.png")
        self.assertLess(
            float(vips("avg", self.root / "out.png")),
            0.85 * float(vips("avg", self.source)),
        )
        self.assertIn(
            "nothing to do",
            self.bhl("transfer", self.source, "none", "x.png", status=1),
        )


if __name__ == "__main__":
    unittest.main()
