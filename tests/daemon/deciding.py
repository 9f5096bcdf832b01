"""A shoot is decided by its frames, whatever the order in which they come."""

import functools
import json
import shutil
import unittest

from studio import EXAMPLE, QUICK, ROOT, SCRATCH, StudioTest, delta_e, picture, vips

LOOK = "intent = look\n"


@functools.cache
def frame(number, gains="1"):
    """One of a series of portraits, each framed a little differently."""
    small, path = SCRATCH / "sitter.v", SCRATCH / "frame.png"
    if not small.exists():
        vips("thumbnail", ROOT / "samples/astronaut.jpg", small, 96)
    vips("crop", small, SCRATCH / "cut.v", number % 16, number // 4, 72, 72)
    vips("linear", SCRATCH / "cut.v", path, gains, 0, "--uchar")
    return path.read_bytes()


def misfire():
    return frame(0, "0.04")


def slate():
    return picture("dandelions", ".png")


class Deciding(StudioTest):
    def add(self, shoot, frames, sidecar=LOOK):
        self.put(f"in/{shoot}/folder.bhl", EXAMPLE + sidecar)
        for name, content in frames.items():
            self.put(f"in/{shoot}/{name}", content)
        self.run_all()

    def assert_as_in_batch(self, shoot, names):
        for name in names:
            self.assertLess(delta_e(self.out / "batch" / name, self.out / shoot / name), 1, name)

    def renders(self, shoot):
        return sum(job.startswith(f"{shoot}/") for job in self.jobs_done())

    def test_an_odd_first_frame_decides_nothing(self):
        sound = {f"{i}.png": frame(i) for i in range(4)}
        odd = {"misfire.png": misfire(), "slate.png": slate()}
        self.add("batch", sound)
        for first in odd:
            for name in (first, *sound):
                self.add(first[:-4], {name: (odd | sound)[name]})
            self.assert_as_in_batch(first[:-4], sound)
        said = self.bhl("check", "in/slate/folder.bhl")
        self.assertIn("look that was fitted on 0.png, 1.png, 2.png, 3.png.", said)
        self.assertIn("slate.png had no part", said)
        self.assertIn("provisional", said)
        self.assertIn("a misfire", self.bhl("check", "in/misfire/folder.bhl"))

    def test_a_first_frame_that_is_deleted_decides_nothing(self):
        self.add("batch", {"1.png": frame(1)})
        self.add("live", {"slate.png": slate()})
        (self.root / "in/live/slate.png").unlink()
        self.add("live", {"1.png": frame(1)})
        self.assert_as_in_batch("live", ["1.png"])

    def test_the_intent_follows_the_frames_too(self):
        self.put("looks/hero.jpg", picture("astronaut", ".jpg[Q=98]", 256))
        frames = {}
        for i, gains in enumerate(("1 0.95 0.85", "0.85 0.95 1", "0.85 0.85 0.85")):
            vips("linear", self.root / "looks/hero.jpg", SCRATCH / "cast.png", gains, 0, "--uchar")
            frames[f"{i}.png"] = (SCRATCH / "cast.png").read_bytes()
        self.add("live", {"slate.png": slate()}, "")
        self.assertNotIn("intent is match", self.bhl("check", "in/live/folder.bhl"))
        self.add("live", frames, "")
        self.assertIn("intent is match", self.bhl("check", "in/live/folder.bhl"))
        self.assertEqual({x["intent"] for x in self.timings()[1:]}, {"match"})

    def test_a_large_shoot_in_reverse_and_its_late_retake(self):
        """The light changes half way, so the frames that come first do not stand for the rest."""
        frames = {f"{i:02}.png": frame(i, "1" if i < 14 else "0.8 0.85 1") for i in range(28)}
        sidecar = "intent = holistic"
        self.add("batch", frames, sidecar)
        self.assertEqual(self.renders("batch"), 28)
        names = sorted(frames, reverse=True)
        for start in range(0, 28, 7):
            self.add("live", {name: frames[name] for name in names[start : start + 7]}, sidecar)
        self.assert_as_in_batch("live", names[::9])
        self.assertLess(28, renders := self.renders("live"))
        self.assertLessEqual(renders, 7 + 14 + 21 + 28)
        self.assertIn("enough frames", self.bhl("check", "in/live/folder.bhl"))
        for path in self.root.glob(".bhl/shoots/*.json"):
            path.write_text(json.dumps(json.loads(path.read_text()) | {"time": 1}))
        self.add("live", {f"0{i} again.png": frame(i, "1 0.7 0.6") for i in range(5)}, sidecar)
        self.assertEqual(self.renders("live"), renders + 5)

    def test_frames_that_come_in_order_seldom_change_the_selection(self):
        self.add("live", {f"{i}.png": frame(i) for i in range(24)}, "intent = holistic")
        for i in range(24, 29):
            self.add("live", {f"{i}.png": frame(i, "0.7 0.8 1")}, "intent = holistic")
        self.assertEqual(self.renders("live"), 29)

    def test_it_does_not_matter_which_job_starts_first(self):
        for shoot, first in (("batch", "0.png"), ("live", "slate.png")):
            self.put(f"in/{shoot}/folder.bhl", EXAMPLE + LOOK)
            self.put(f"in/{shoot}/slate.png", slate())
            for i in range(3):
                self.put(f"in/{shoot}/{i}.png", frame(i))
            self.bhl("run", *QUICK, f"in/{shoot}/{first}")
        self.run_all()
        self.assertEqual(self.outputs("live"), self.outputs("batch"))

    def test_a_frame_with_its_own_control_is_fitted_on_its_series_even_if_that_has_gone(self):
        frames = {"1.png": frame(1), "2.png": frame(2, "0.7 0.8 1"), "3.png": frame(3, "0.7")}
        self.add("batch", frames, LOOK + "keep-skin = 0.5")
        self.add("live", frames)
        for name in ("2.png", "3.png"):
            (self.root / "in/live" / name).unlink()
        self.put("in/live/1.png.bhl", "keep-skin = 0.5")
        self.run_all()
        self.assertEqual(self.outputs("live")["1.png"], self.outputs("batch")["1.png"])

        self.add("alone", {"1.png": frame(1)}, LOOK + "keep-skin = 0.5")
        self.assertNotEqual(self.outputs("live")["1.png"], self.outputs("alone")["1.png"])
        self.add("live", {}, LOOK + "refit = 1")
        self.assertEqual(self.outputs("live")["1.png"], self.outputs("alone")["1.png"])

    def test_a_folder_that_gets_another_example_and_other_frames_is_another_shoot(self):
        self.add("live", {f"{i}.png": frame(i) for i in range(3)})
        for path in self.root.glob("in/live/*.png"):
            path.unlink()
        self.put("looks/hero.jpg", picture())
        self.add("live", {"new.png": slate()})
        self.assertIn("fitted on new.png.", self.bhl("check", "in/live/new.png"))

    def test_the_small_copies_go_with_the_last_frame(self):
        self.add("a", {"1.png": frame(1)})
        self.add("b", {"1.png": frame(1)})
        shutil.rmtree(self.root / "in/a")
        self.run_all()
        self.assertEqual(len(list(self.root.glob(".bhl/samples/*/*"))), 1)

    def test_drifted_frames_are_evened_and_then_share_one_look(self):
        self.put("looks/even.png", picture("astronaut", ".png", 256))
        gains = {"warm": "1 0.95 0.85", "cool": "0.85 0.95 1", "dim": "0.8", "true": "1"}
        self.shoot(LOOK + "match-to = ../../looks/even.png", frames=())
        for name, gain in gains.items():
            source = self.root / f"in/a/{name}.png"
            vips("linear", self.root / "looks/even.png", source, gain, 0, "--uchar")
        self.run_all()
        self.assertEqual(len(list(self.root.glob(".bhl/shoots/*.tif"))), 1)
        self.assertGreater(delta_e(self.root / "in/a/true.png", self.out / "a/true.png"), 3)
        for name in gains:
            self.assertLess(delta_e(self.out / "a/true.png", self.out / f"a/{name}.png"), 2, name)


if __name__ == "__main__":
    unittest.main()
