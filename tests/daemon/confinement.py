"""Whatever is put on the share, bhl keeps to the hot folder, and names stay names."""

import json
import os
import unittest

from studio import EXAMPLE, StudioTest, header, picture, snapshot


class Confinement(StudioTest):
    def setUp(self):
        super().setUp()
        self.outside = self.put("../outside/secret.jpg", picture("astronaut")).parent.resolve()
        self.before = snapshot(self.outside)

    def tearDown(self):
        self.assertEqual(snapshot(self.outside), self.before)

    def test_nothing_outside_is_read_unless_allowed(self):
        self.with_faults()
        (self.root / "looks/link.jpg").symlink_to(self.outside / "secret.jpg")
        (self.root / "looks/door").symlink_to(self.outside)
        ways = ["../../../outside/secret.jpg", self.outside / "secret.jpg"]
        ways += ["../../looks/link.jpg", "../../looks/door/secret.jpg"]
        for i, way in enumerate(ways):
            self.put(f"in/a/{i}.jpg", picture())
            self.put(f"in/a/{i}.jpg.bhl", f"example = {way}")
        self.put("in/b/job.bhl", EXAMPLE + f"source = {ways[0]}")
        self.put("in/c/folder.bhl", EXAMPLE)
        (self.root / "in/c/link.jpg").symlink_to(self.outside / "secret.jpg")
        (self.root / "in/c/door").symlink_to(self.outside)
        self.run_all(status=1)
        self.assertEqual(self.outputs(), {})
        self.assertEqual(
            ["outside the hot" in x["cause"] for x in self.status()["problems"]], [True] * 6
        )
        self.assertNotIn("secret", "".join(self.system_log()))
        self.run_all("--allow", self.outside)
        self.assertEqual(len(self.outputs()), 6)

    def test_a_linked_sidecar_is_not_read(self):
        self.put("in/a/1.jpg", picture())
        (self.root / "in/a/1.jpg.bhl").symlink_to(self.put("../private", "hunter2 = 1"))
        self.assertNotIn("hunter2", self.run_all(status=1))

    def test_outputs_stay_in_out(self):
        self.shoot("[output ../../../outside]")
        self.assertIn("cannot be a folder's name", self.run_all(status=1))
        self.shoot("[output web]")
        (self.out / "a/web").symlink_to(self.outside)
        for name in ("status.txt", "timings.jsonl"):
            (self.out / name).unlink(missing_ok=True)
            (self.out / name).symlink_to(self.outside / "secret.jpg")
        (self.out / "a/.proof").symlink_to(self.outside)
        (self.out / ".previous").mkdir()
        (self.out / ".previous/until-2020-01-01").symlink_to(self.outside)
        self.assertIn("symbolic link", self.run_all(status=1))
        (self.out / "a/web").unlink()
        self.run_all()

    def test_an_edited_record_moves_nothing(self):
        self.shoot()
        self.run_all()
        (path,) = (self.root / ".bhl/jobs").glob("*/*.json")
        record = json.loads(path.read_text())
        copies = [self.put(x, self.outputs()["a/1.jpg"]) for x in ("../copy.jpg", "looks/copy.jpg")]
        for name in ("../../copy.jpg", "../looks/copy.jpg", str(copies[1])):
            record["outputs"].append(record["outputs"][0] | {"path": name})
        path.write_text(json.dumps(record))
        self.run_all("--redo")
        self.assertTrue(all(copy.exists() for copy in copies))
        self.put("out/a/1.jpg", "mine")
        for text in (
            "",
            "[" * 100000,
            '{"version": 1, "outputs": [3, {}], "ms": "x", "failure": 1}',
        ):
            path.write_text(text)
            self.assertIn("not written by bhl", self.run_all(status=1))

    def test_only_photographic_loaders_run(self):
        self.shoot("fit = each", frames=())
        self.put("in/a/svg.jpg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
        self.put("in/a/vips.png", picture(suffix=".v"))
        self.put("in/a/ppm.tif", picture(suffix=".ppm"))
        os.mkfifo(self.root / "in/a/pipe.jpg")
        self.run_all(status=1)
        self.assertEqual(
            ["not a picture" in x["cause"] for x in self.status()["problems"]], [True] * 3
        )

    def test_names_stay_names(self):
        names = ["a.jpg[shrink=2].jpg", "b[Q=1].jpg", "-c %s $(d).jpg", 'e\n\x1b[2J"\\.jpg']
        names += ["<script>.jpg", os.fsdecode(b"f\xff%41.jpg"), "g" * 251 + ".jpg"]
        self.put("looks/x.jpg[shrink=8]", picture("coffee"))
        self.shoot("[output o[Q=1]", frames=names)
        self.put("in/a/a.jpg[shrink=2].jpg.bhl", "example = ../../looks/x.jpg[shrink=8]")
        log = self.run_all()
        self.assertEqual(sorted(self.outputs("a/o[Q=1")), sorted(names))
        self.assertEqual(len(log.splitlines()), len(names) + 1)
        self.assertNotIn("\x1b", log)
        self.assertIn("a/" + names[3], self.jobs_done())
        self.assertNotIn("<script>.jpg", self.read("a/proof.html"))
        for name in names:
            self.assertEqual(
                header(self.put("copy.jpg", self.outputs("a/o[Q=1")[name]))["width"], "64"
            )
        self.run_all("--redo")
        self.assertEqual(len(self.previous()), len(names))


if __name__ == "__main__":
    unittest.main()
