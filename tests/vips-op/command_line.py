"""The operations as the stock vips command runs them."""

import os
import pathlib
import re
import resource
import shutil
import signal
import subprocess
import unittest

from programs import CAT, COFFEE, ProgramTest


class CommandLine(ProgramTest):
    def test_a_value_out_of_range_is_an_error_and_writes_nothing(self):
        for option in (
            "strength=1.01",
            "strength=-0.1",
            "iterations=0",
            "iterations=1001",
            "smoothness=2",
            "keep-skin=50",
            "keep-grain=-1",
            "weight=-1",
            "exposure=5",
            "intent=last",
        ):
            with self.subTest(option):
                message = self.refusal("bhl_transfer", CAT, COFFEE, "out.png", f"--{option}")
                self.assertIn(option.split("=")[0], message.lower())
                self.assertEqual(os.listdir(self.folder), [])

    def test_threads_tiles_spooling_and_pipes_change_no_byte(self):
        options = ("--keep-grain=0.5", "--example2", CAT)
        self.vips("bhl_transfer", CAT, COFFEE, "expected.png", *options)
        for setting in (
            "--vips-concurrency=1",
            "--vips-concurrency=7",
            "--vips-fatstrip-height=5",
            "--vips-disc-threshold=1k",
        ):
            with self.subTest(setting):
                self.vips("bhl_transfer", CAT, COFFEE, "out.png", *options, setting)
                self.assertEqual(self.read("out.png"), self.read("expected.png"))
        for files, piped in ((("stdin", COFFEE), CAT), ((CAT, "stdin"), COFFEE)):
            done = self.run_program(
                "vips", "bhl_transfer", *files, ".png", *options, input=piped.read_bytes()
            )
            self.assertEqual(done.stdout, self.read("expected.png"))

    def test_inputs_are_read_before_the_output_is_opened(self):
        self.vips("bhl_fit", CAT, COFFEE, "look.cube")
        for suffix, options in (("jpg", ""), ("tif", ""), ("tif", "[tile]"), ("v", "")):
            self.vips("copy", CAT, f"in.{suffix}{options}")
            same, other = f"same.{suffix}", f"other.{suffix}"
            for name, *rest in (
                ("bhl_transfer", COFFEE),
                ("bhl_transfer", COFFEE, "--strength=0"),
                ("bhl_apply", "look.cube"),
            ):
                with self.subTest(name=name, rest=rest, kind=suffix + options):
                    shutil.copy(self.folder / f"in.{suffix}", self.folder / same)
                    self.vips(name, same, rest[0], other, *rest[1:])
                    self.vips(name, same, rest[0], same, *rest[1:])
                    self.assertEqual(self.read(same), self.read(other))

    def test_the_output_may_be_the_example_or_the_mask(self):
        for name in ("example.tif", "mask.tif"):
            self.vips("copy", COFFEE, "example.tif[tile]")
            self.vips("copy", CAT, "mask.tif[tile]")
            for out in ("expected.tif", name):
                self.vips("bhl_transfer", CAT, "example.tif", out, "--mask=mask.tif")
            self.assertEqual(self.read(name), self.read("expected.tif"))

    def test_no_room_for_temporary_data_is_an_error_unless_streaming(self):
        def small_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

        self.vips("bhl_fit", CAT, COFFEE, "look.cube")
        words = ("bhl_apply", CAT, "look.cube", "out.jpg", "--vips-disc-threshold=390k")
        for options in ({"env": {"TMPDIR": "missing"}}, {"preexec_fn": small_disk}):
            self.assertRegex(self.refusal(*words, **options), "no room for .* set TMPDIR")
            self.vips(*words, "--stream", **options)

    def test_a_truncated_file_leaves_the_old_output(self):
        (self.folder / "cut.jpg").write_bytes(CAT.read_bytes()[:20000])
        (self.folder / "out.jpg").write_bytes(b"old")
        cut = "cut.jpg[fail_on=truncated]"
        self.assertIn("source:", self.refusal("bhl_transfer", cut, COFFEE, "out.jpg"))
        self.assertIn("example:", self.refusal("bhl_transfer", COFFEE, cut, "out.jpg"))
        self.assertEqual(self.read("out.jpg"), b"old")

    def test_two_bad_files_are_both_named_with_both_causes(self):
        self.vips("copy", COFFEE, "whole.png")
        (self.folder / "cut.png").write_bytes(self.read("whole.png")[:20000])
        (self.folder / "cut.jpg").write_bytes(CAT.read_bytes()[:20000])
        files = ("cut.jpg[fail_on=truncated]", "cut.png[fail_on=truncated]", "out.jpg")
        message = self.refusal("bhl_transfer", *files)
        self.assertIn("source and example both failed", message)
        self.assertRegex(message, "(?i)jpeg")
        self.assertRegex(message.partition("both failed")[2], "(?i)png")

    def test_a_series_is_judged_and_pooled(self):
        self.vips("linear", CAT, "a misfire.png", "0.03", "0")
        self.vips("bhl_sample", CAT, "sample.tif")
        further = r"--sources=a\ misfire.png sample.tif"
        self.assertRegex(
            self.vips("bhl_choose", CAT, CAT, further),
            r"^chosen=match confidence=[\d.]+ verdicts=belongs,blank,belongs\n$",
        )
        self.vips("bhl_fit", CAT, COFFEE, "look.png", further, "--source-rect=0,0,50%,50%")

    def test_an_engine_of_another_version_is_refused(self):
        front = next(pathlib.Path(os.environ["VIPSHOME"]).parent.glob("vips-op/libvips-bhl.so.0"))
        shutil.copy(front, self.folder)
        (self.folder / "vips-bhl").mkdir()
        engine = (front.parent / "vips-bhl/engine.so").read_bytes()
        stamp = re.search(rb"\d+\.\d+\.\d+\0{20}", engine)[0]
        (self.folder / "vips-bhl/engine.so").write_bytes(engine.replace(stamp, b"X" + stamp[1:]))
        # A sanitizer's runtime must be loaded first; see tests/sanitized/vips.in.
        preload = "PRELOAD_NEXT" if b"libasan" in front.read_bytes() else "LD_PRELOAD"
        beside = {preload: str(self.folder / front.name)}
        message = self.refusal("bhl_fit", CAT, COFFEE, "look.png", env=beside)
        self.assertIn("another version of bhl", message)

    def test_progress_and_figures_are_printed(self):
        words = ("bhl_transfer", CAT, COFFEE, "out.png")
        self.assertGreaterEqual(self.vips(*words, "--vips-progress").count("done in"), 3)
        self.assertIn("match", self.vips(*words, "--intent=match", "--chosen"))
        self.assertRegex(
            self.vips("bhl_compare", CAT, COFFEE, "out.png"),
            r"^ssim=0\.\d+ psnr=[\d.]+ wasserstein=[\d.]+ frechet=[\d.]+\n$",
        )

    def test_only_our_operations_load_the_engine(self):
        def loads_engine(*words):
            done = self.run_program("vips", *words, env={"LD_DEBUG": "files"})
            self.assertIn(b"vips-bhl.so", done.stderr)
            return b"engine.so" in done.stderr

        self.assertTrue(loads_engine("bhl_fit", CAT, COFFEE, "look.cube"))
        self.assertFalse(loads_engine("invert", CAT, "out.jpg"))
        self.assertFalse(loads_engine("copy", "look.cube", "look.png"))

    def test_the_stock_modules_still_load(self):
        stock = subprocess.check_output(
            ["vips", "list", "classes"],
            env={name: value for name, value in os.environ.items() if name != "VIPSHOME"},
            text=True,
        )
        ours = self.vips("list", "classes")
        for loader in ("heifload", "jxlload"):
            self.assertIn(loader, stock)
            self.assertIn(loader, ours)

    def test_a_bad_look_gets_its_file_and_line(self):
        (self.folder / "bad.cube").write_text("LUT_3D_SIZE 2\n0 0 0\n0 x 0\n")
        message = self.refusal("bhl_apply", CAT, "bad.cube", "out.png")
        self.assertIn('bad.cube: line 3: "x" is not a number', message)


if __name__ == "__main__":
    unittest.main()
