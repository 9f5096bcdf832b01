"""No picture is lost, and no work is done twice."""

import datetime
import json
import os
import pathlib
import shutil
import unittest

from studio import EXAMPLE, StudioTest, picture, snapshot

XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="3"/></rdf:RDF></x:xmpmeta>"""


class Keeping(StudioTest):
    def test_originals_are_untouched(self):
        self.shoot(frames=("1.jpg", "2.jpg", "3.psd"))
        self.put("in/a/4.jpg", picture()[:900])
        before = snapshot(self.root / "in"), snapshot(self.root / "looks")
        self.run_all(status=1)
        self.run_all("--redo", status=1)
        self.assertEqual((snapshot(self.root / "in"), snapshot(self.root / "looks")), before)

    def test_an_output_is_synced_before_it_appears_and_its_folder_after(self):
        self.with_faults()
        self.shoot()
        self.run_all("--workers=1")
        log = self.system_log()
        appears = log.index(f"to {self.out}/a/1.jpg")
        draft = [x for x in log[:appears] if x.startswith(f"from {self.out}/.drafts")][-1]
        records = [i for i, line in enumerate(log) if line.startswith(f"to {self.root}/.bhl/jobs")]
        self.assertIn(draft.replace("from", "sync", 1), log[:appears])
        self.assertIn(f"sync {self.out}/a", log[appears : records[-1]])
        self.assertIn("sync " + os.path.dirname(log[records[0]][3:]), log[records[0] : appears])

    def test_a_file_of_someone_else_stays(self):
        self.shoot()
        theirs = ["a/1.jpg", "a/proof.html", "status.txt", "timings.jsonl", "a/2.jpg.error.txt"]
        for name in theirs:
            self.put(f"out/{name}", "mine")
        self.run_all("--redo", status=1)
        self.assertIn("not written by bhl", self.read("a/1.jpg.error.txt"))
        self.assertEqual(self.read("a/1.jpg"), "mine")
        (self.out / "a/1.jpg").unlink()
        self.run_all()
        self.assertFalse((self.out / "a/1.jpg.error.txt").exists())
        self.assertEqual({self.read(name) for name in theirs[1:]}, {"mine"})

    def test_a_file_that_comes_during_the_job_stays(self):
        self.with_faults("hold")
        self.shoot("fit = each", frames=("held.jpg",))
        run = self.start("run", "--settle=0", self.root)
        self.until(lambda: any("held.jpg" in line for line in self.system_log()))
        self.put("out/a/held.jpg", "mine")
        (self.switches / "hold").unlink()
        self.assertEqual(run.wait(), 1)
        self.assertEqual(self.read("a/held.jpg"), "mine")

    def test_a_retouched_output_stays(self):
        self.shoot()
        self.run_all()
        output = self.out / "a/1.jpg"
        status, retouched = output.stat(), output.read_bytes()[:-1] + b"!"
        output.write_bytes(retouched)
        os.utime(output, ns=(status.st_atime_ns, status.st_mtime_ns))
        self.shoot("strength = 0.5", frames=())
        self.run_all(status=1)
        self.assertIn("changed since", self.read("a/1.jpg.error.txt"))
        self.shoot("format = png", frames=())
        self.run_all()
        self.assertEqual(output.read_bytes(), retouched)

    def test_jobs_that_share_an_output_fail(self):
        self.shoot("format = jpeg", frames=("1.jpg", "2.jpg"))
        self.put("in/a/1.png", picture(suffix=".png"))
        self.run_all(status=1)
        self.assertEqual(list(self.outputs()), ["a/2.jpg"])
        self.assertIn("in/a/1.png would also", self.read("a/1.jpg.error.txt"))
        self.assertIn("in/a/1.jpg would also", self.read("a/1.png.error.txt"))

    def redone(self):
        count = len(self.timings())
        self.run_all()
        return sorted(entry["job"] for entry in self.timings()[count:])

    def test_an_edit_redoes_just_the_frames_affected(self):
        self.shoot(frames=("1.jpg", "2.jpg"))
        self.put("in/a/2.jpg.bhl", "strength = 0.5")
        self.put("in/b/3.jpg", picture())
        self.put("in/b/3.jpg.bhl", "example = ../../looks/other.jpg")
        self.put("looks/other.jpg", picture("astronaut"))
        self.run_all()
        first = self.outputs()
        self.put("in/a/folder.bhl", "# the same\n" + EXAMPLE.upper())
        self.put("looks/hero.jpg", picture("coffee"))
        self.put("in/a/1.jpg", picture())
        self.assertEqual(self.redone(), [])
        self.shoot("strength = 0.7", frames=())
        self.assertEqual(self.redone(), ["a/1.jpg"])
        self.put("looks/other.jpg", picture("dandelions"))
        self.assertEqual(self.redone(), ["b/3.jpg"])
        self.assertEqual(self.previous(), sorted([first["a/1.jpg"], first["b/3.jpg"]]))

    def test_an_edit_to_one_rendition_leaves_the_other(self):
        self.shoot("[output master]\n[output web]\nsize = 32")
        self.run_all()
        master, web = snapshot(self.out / "a/master"), self.outputs()["a/web/1.jpg"]
        self.shoot("[output master]\n[output web]\nsize = 48", frames=())
        self.run_all()
        self.assertEqual(snapshot(self.out / "a/master"), master)
        self.assertEqual(self.previous(), [web])

    def test_previous_outputs_last_their_time_and_those_of_another_card_for_ever(self):
        self.shoot(frames=("1.jpg", "2.jpg"))
        self.run_all()
        first_card = self.outputs()["a/1.jpg"]
        self.put("in/a/1.jpg", picture("astronaut"))
        self.put("in/a/2.jpg.bhl", "strength = 0.5")
        self.run_all("--keep-days=7")
        (shelf,) = (self.out / ".previous").glob("until-*")
        end = datetime.datetime.strptime(shelf.name, "until-%Y-%m-%d").astimezone()
        self.assertAlmostEqual((end - datetime.datetime.now().astimezone()).days, 6, delta=1)
        self.run_all("--keep-days=0")
        self.assertEqual(len(self.previous()), 2)
        shelf.rename(shelf.with_name("until-2020-01-01"))
        self.run_all()
        self.assertEqual(self.previous(), [first_card])

    def test_a_clock_that_jumps_ahead_removes_nothing_that_is_not_due(self):
        self.shoot()
        self.run_all()
        clock, day = self.root / ".bhl/clock.json", 86400 * 10**6
        today = datetime.datetime.now().astimezone()
        # As it is on finding the clock 400 days ahead of where it was.
        known = json.loads(clock.read_text())
        clock.write_text(json.dumps(known | {"seen": known["seen"] - 400 * day}))
        for days in (370, 410):
            self.put(f"out/.previous/until-{today - datetime.timedelta(days):%F}/1.jpg", str(days))
        for _ in range(2):
            self.run_all()
            self.assertEqual(self.previous(), [b"370"])
        clock.write_text(json.dumps(json.loads(clock.read_text()) | {"doubted_until": 1}))
        self.run_all()
        self.assertEqual(self.previous(), [])

    def test_new_metadata_keeps_no_output_for_ever(self):
        self.shoot()
        self.run_all()
        self.put("in/a/1.jpg", picture()[:2] + b"\xff\xfe\0\7stars" + picture()[2:])
        self.run_all()
        self.assertEqual([x.name[:6] for x in (self.out / ".previous").iterdir()], ["until-"])

    def test_what_is_made_is_as_private_as_its_source(self):
        self.addCleanup(os.umask, os.umask(0o022))
        self.shoot(frames=("open.jpg", "own.jpg", "group.jpg", "closed/1.jpg"))
        modes = {"own.jpg": 0o600, "group.jpg": 0o640, "closed": 0o700}
        for name, mode in modes.items():
            (self.root / "in/a" / name).chmod(mode)
        self.run_all()
        for name, mode in (modes | {"open.jpg": 0o644, "closed/1.jpg": 0o600}).items():
            self.assertEqual((self.out / "a" / name).stat().st_mode & 0o777, mode, name)
        thumbnails = self.out.glob("a/.proof/*-after.jpg")
        self.assertEqual({x.stat().st_mode & 0o777 for x in thumbnails}, {0o600, 0o640, 0o644})

    def test_an_xmp_sidecar_is_a_part_of_its_job(self):
        self.shoot(frames=("1.jpg", "2.jpg"))
        self.run_all()
        os.utime(self.put("in/a/1.xmp", XMP), (0, 0))
        self.assertEqual(self.redone(), ["a/1.jpg"])
        (self.root / "in/a/1.xmp").unlink()
        self.assertEqual(self.redone(), ["a/1.jpg"])

    def test_taking_files_away_changes_nothing(self):
        self.shoot(frames=("1.jpg", "2.jpg"))
        self.put("in/a/2.jpg.bhl", "strength = 0.5")
        self.run_all()
        for name in ("out/a/1.jpg", "in/a/2.jpg"):
            (self.root / name).unlink()
        (self.root / "in/a/1.jpg").touch()
        self.assertEqual(self.redone(), [])
        (self.root / "looks/hero.jpg").unlink()
        self.assertEqual(self.redone(), [])
        self.assertEqual(list(self.outputs()), ["a/2.jpg"])
        shutil.rmtree(self.out / "a")
        self.run_all()
        self.assertFalse((self.out / "a").exists())

    def test_an_upgrade_redoes_nothing(self):
        """version-1/ was made by the first release, and is never to be made again."""
        shutil.rmtree(self.root)
        shutil.copytree(pathlib.Path(__file__).with_name("version-1"), self.root)
        os.utime(self.put("in/a/2.xmp", XMP), (0, 0))
        outputs, shoots = self.outputs(), snapshot(self.root / ".bhl/shoots")
        self.assertEqual(self.redone(), [])
        self.assertEqual(self.status()["done"], 2)
        self.assertEqual((self.outputs(), snapshot(self.root / ".bhl/shoots")), (outputs, shoots))
        self.put("in/a/1.png.bhl", "strength = 0.1")
        self.assertEqual(self.redone(), ["a/1.png"])
        self.assertEqual(
            self.previous(), sorted([outputs["a/master/1.png"], outputs["a/web/1.jpg"]])
        )
        self.put("in/a/retake.png", (self.root / "in/a/2.png").read_bytes())
        self.assertEqual(self.redone(), ["a/retake.png"])
        self.assertEqual(self.timings()[-1]["intent"], "look")
        self.assertEqual(snapshot(self.root / ".bhl/shoots"), shoots)
        self.assertLessEqual(set(self.timings()[0]), set(self.timings()[-1]))

    def test_a_record_of_a_later_release_is_left_alone(self):
        self.shoot()
        self.run_all()
        (record,) = (self.root / ".bhl/jobs").glob("*/*.json")
        later = json.dumps(json.loads(record.read_text()) | {"version": 2})
        record.write_text(later)
        self.assertIn("later release", self.run_all(status=1))
        self.assertEqual(record.read_text(), later)


if __name__ == "__main__":
    unittest.main()
