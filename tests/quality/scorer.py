"""Checks the scorer against values that are known without it."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from quality import colour, compose, grades, measures, methods, pictures, suites
from quality.inputs import Inputs, find_subject

SCORE = compose.SAMPLES.parent / "bench/quality/score"
CAT = pictures.photograph(compose.SAMPLES / "cat.jpg", 128)
INPUTS = Inputs(pictures.listed(compose.SAMPLES), size=96, count=10)


def flat(*rgb):
    return np.full((32, 32, 3), rgb, np.float32)


def hald(level):
    blue, green, red = np.indices(3 * [level**2]) / (level**2 - 1)
    return np.stack([red, green, blue], axis=-1).reshape(level**3, level**3, 3)


class Measures(unittest.TestCase):
    def test_ciede2000_gives_the_values_of_sharma_wu_and_dalal(self):
        for first, second, expected in [
            ((50, 2.6772, -79.7751), (50, 0, -82.7485), 2.0425),
            ((50, 0, 0), (50, -1, 2), 2.3669),
            ((50, 2.5, 0), (73, 25, -18), 27.1492),
            ((50, 2.5, 0), (50, 0, -2.5), 4.3065),
            ((60.2574, -34.0099, 36.2677), (60.4626, -34.1751, 39.4387), 1.2644),
        ]:
            found = colour.ciede2000(np.array([first]), np.array([second]))[0]
            self.assertAlmostEqual(found, expected, delta=1e-3)

    def test_lab_of_red_and_white(self):
        found = colour.to_lab(np.array([[1, 0, 0], [1, 1, 1]]))
        np.testing.assert_allclose(found, [[53.24, 80.09, 67.20], [100, 0, 0]], atol=0.05)

    def test_a_shift_projects_to_half_its_length_in_any_direction(self):
        grey = flat(0.5, 0.5, 0.5)
        for other in flat(1, 1, 1), flat(0.8, 0.3, 0.5), flat(0.5, 0.5, 0.1):
            length = np.linalg.norm(colour.to_lab(other[0, 0]) - colour.to_lab(grey[0, 0]))
            self.assertAlmostEqual(measures.distance(grey, other) / length, 0.5, delta=0.02)

    def test_palette_runs_from_source_to_example(self):
        blue = CAT[..., ::-1]
        self.assertEqual(measures.palette_reached(CAT, blue, CAT), 0)
        self.assertEqual(measures.palette_reached(CAT, blue, blue), 100)

    def test_foreign_is_the_share_of_new_colours(self):
        result = flat(0.5, 0.5, 0.5)
        result[:8] = 0, 1, 0
        self.assertAlmostEqual(measures.foreign(result, flat(0.52, 0.5, 0.5)), 25, delta=0.5)

    def test_damage_is_seen(self):
        noisy = CAT + np.random.default_rng(0).normal(0, 0.05, CAT.shape)
        self.assertEqual(suites.damage(CAT, CAT), {"grain": 1, "reversed": 0})
        self.assertAlmostEqual(measures.ssim(CAT, CAT), 1, places=4)
        self.assertGreater(measures.grain(CAT, noisy), 2)
        self.assertLess(measures.ssim(CAT, noisy), 0.9)
        self.assertEqual(measures.reversed_edges(CAT, 1 - CAT), 100)

    def test_hue_is_measured_the_short_way_round(self):
        # These lie on either side of 180 degrees.
        _, hue = measures.skin_shift(flat(0.2, 0.6, 0.5), flat(0.2, 0.6, 0.6))
        self.assertAlmostEqual(hue, 26, delta=3)

    def test_mkl_undoes_a_symmetric_linear_map(self):
        changed = CAT @ np.array([[0.8, 0.1, 0], [0.1, 0.6, 0], [0, 0, 0.9]]) + 0.05
        self.assertLess(measures.error(methods.mkl(changed, CAT).picture, CAT), 0.3)


class Cases(unittest.TestCase):
    def test_the_truth_scores_nothing_and_the_source_does_not(self):
        for suite in "match", "grade", "shoot", "film":
            for case in suites.cases(suite, INPUTS, 0):
                _, figures = case.run(lambda *_, case=case: methods.Result(case.truth))
                self.assertEqual(max(figures.values()), 0, case.name)
                self.assertGreater(case.run(methods.unchanged)[1]["error"], 0.5, case.name)

    def test_doing_nothing_neither_flickers_nor_moves_skin(self):
        for suite, measure in ("steady", "flicker"), ("people", "hue"), ("people", "lightness"):
            runs = [case.run(methods.unchanged) for case in suites.cases(suite, INPUTS, 0)]
            self.assertEqual({figures[measure] for _, figures in runs}, {0})

    def test_a_seed_repeats_its_cases_and_another_does_not(self):
        for suite in "match", "shoot", "film":
            first, again, other = (next(suites.cases(suite, INPUTS, s)).truth for s in (1, 1, 2))
            self.assertTrue(np.array_equal(first, again))
            self.assertFalse(np.array_equal(first, other))

    def test_composed_sitters_have_the_skin_asked_for(self):
        for tone, rgb in enumerate(compose.SKINS):
            made = compose.portrait(tone, 160, np.random.default_rng(tone))
            skin = made.picture[made.skin]
            self.assertLess(measures.error(skin.mean(axis=0), np.array(rgb) / 255), 3)
            self.assertEqual(measures.skin_tone(skin), "dark" if tone < 3 else "light")

    def test_the_subject_is_what_differs_from_the_top_corners(self):
        picture = flat(0.5, 0.5, 0.5)
        picture[10:, 8:24] = 0.8, 0.2, 0.2
        np.testing.assert_array_equal(find_subject(picture), picture[..., 0] > 0.6)

    def test_auto_is_judged_by_what_bhl_says_it_chose(self):
        for intent, wrong in ("match", 0), ("look", 100):
            _, figures = suites.auto_case("cat", CAT, CAT, "set").run(
                methods.bhl([f"--intent={intent}"])
            )
            self.assertEqual(figures, {"wrong.set": wrong})


class Folders(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def score(self, *words):
        command = [SCORE, "--size=64", "--cases=2", *words]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def test_a_hald_image_is_applied(self):
        pictures.write(hald(4)[..., [1, 2, 0]], self.folder / "turn.png")
        turned = grades.hald_film(self.folder / "turn.png")(CAT)
        np.testing.assert_allclose(turned, CAT[..., [1, 2, 0]], atol=1 / 255)

    def test_own_pictures_and_another_command(self):
        for name in "films", "set":
            (self.folder / name).mkdir()
        pictures.write(hald(2), self.folder / "films/none.png")
        pictures.write(CAT, self.folder / "set/a b.png")
        pictures.write(CAT / 4, self.folder / "set/c.png")
        (self.folder / "faces.tsv").write_bytes(b"\xef\xbb\xbfset/c.png\t.4\t.4\t.6\t.6\r\n")
        done = self.score(
            "--photos=set", "--series=set", "--films=films", "--faces=faces.tsv",
            "--sheets=sheets", "--command=cp {source} {out}",
        )  # fmt: skip
        self.assertEqual(done.returncode, 0, done.stderr)
        rows = [[cell.strip() for cell in line.split("|")] for line in done.stdout.splitlines()]
        figures = [row for row in rows if len(row) > 1 and row[2].isdigit()]
        self.assertLessEqual({"skin.dark", "hue.dark", "flicker"}, {row[1] for row in figures})
        self.assertEqual([row[3] for row in figures], [row[5] for row in figures])
        self.assertEqual(figures[-1][3], "0.000 (0.00)")  # the film that changes nothing
        self.assertEqual(len(pictures.listed(self.folder / "sheets")), 7)

    def test_faults_name_their_cause(self):
        (self.folder / "faces.tsv").write_text("cat.jpg\t10\t10\t50\t50\n")
        for words, cause in [
            (["film", f"--films={compose.SAMPLES}"], "is not a Hald image"),
            (["people", "--faces=faces.tsv"], "from 0 to 1"),
            (["look", "--command=true"], "did not write {out}"),
        ]:
            done = self.score(f"--photos={compose.SAMPLES}", *words)
            self.assertEqual(done.returncode, 1)
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
