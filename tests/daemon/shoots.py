"""The frames of a shoot come out alike."""

import unittest

from studio import SCRATCH, StudioTest, delta_e, picture, vips

TIGHT = (20, 10, 60, 70)


class Shoots(StudioTest):
    def setUp(self):
        super().setUp()
        self.wide = self.put("in/a/wide.png", picture("astronaut", ".png", 128))

    def add_tight(self, name="tight.png"):
        vips("crop", SCRATCH / "wide.png", self.root / "in/a" / name, *TIGHT)

    def disagreement(self, name="tight.png"):
        vips("crop", self.out / "a/wide.png", SCRATCH / "overlap.v", *TIGHT)
        return delta_e(SCRATCH / "overlap.v", self.out / "a" / name)

    def begin(self, sidecar=""):
        (SCRATCH / "wide.png").write_bytes(self.wide.read_bytes())
        self.shoot(sidecar, frames=())
        self.add_tight()
        self.run_all()

    def test_wide_and_tight_frames_agree_unless_each_is_fitted(self):
        self.begin("intent = look")
        self.assertGreater(delta_e(self.wide, self.out / "a/wide.png"), 3)
        self.assertLess(self.disagreement(), 1)
        self.begin("intent = look\nfit = each")
        self.assertGreater(self.disagreement(), 1)

    def test_a_retake_gets_the_look_of_frames_that_have_gone(self):
        for sidecar in ("", "fit-on = wide.png"):
            with self.subTest(sidecar):
                self.setUp()
                self.begin(sidecar)
                self.wide.unlink()
                self.put("in/a/other.jpg", picture("dandelions"))
                self.add_tight("retake.png")
                self.run_all()
                self.assertEqual(self.disagreement("retake.png"), 0)
                self.assertEqual(self.jobs_done().count("a/tight.png"), 1)

    def test_fit_on_fits_that_frame(self):
        self.begin("intent = look\nfit-on = wide.png")
        self.bhl("transfer", self.wide, "looks/hero.jpg", "alone.png", "--intent=look")
        self.assertLess(delta_e(self.root / "alone.png", self.out / "a/wide.png"), 0.3)
        before = self.outputs()["a/tight.png"]
        self.put("in/a/wide.png", picture("dandelions", ".png"))
        self.run_all()
        self.assertNotEqual(self.outputs()["a/tight.png"], before)

    def test_fit_on_waits_for_its_frame(self):
        self.shoot("fit-on = late.jpg", frames=())
        self.assertIn("late.jpg to fit on", self.run_all(status=75))
        self.put("in/a/late.jpg", picture())
        self.run_all()

    def test_another_strength_keeps_the_look(self):
        self.begin("intent = look")
        stored = sorted((self.root / ".bhl/shoots").iterdir())
        self.put("in/a/tight.png.bhl", "strength = 0.5")
        self.run_all()
        self.assertEqual(sorted((self.root / ".bhl/shoots").iterdir()), stored)
        self.assertGreater(self.disagreement(), 1)

    def test_match_cancels_the_drift_of_each_frame(self):
        hero = self.put("looks/hero.jpg", picture("astronaut", ".jpg[Q=98]", 256))
        self.wide.unlink()
        self.shoot(frames=())
        drifts = {"warm.png": "1 0.95 0.85", "cool.png": "0.85 0.95 1", "dim.png": "0.85 0.85 0.85"}
        for name, gains in drifts.items():
            vips("linear", hero, self.root / "in/a" / name, gains, 0, "--uchar")
        self.run_all()
        for name in drifts:
            before, after = (delta_e(hero, self.root / x / name) for x in ("in/a", "out/a"))
            self.assertLess(after, before / 2)
        self.put("in/a/stranger.jpg", picture())
        self.run_all()
        self.assertEqual({entry["intent"] for entry in self.timings()}, {"match"})


if __name__ == "__main__":
    unittest.main()
