"""How sidecars are read, and laid over each other."""

import unittest

from studio import EXAMPLE, StudioTest, picture, vips

CLEAN = "example = ../../looks/Café 1.jpg\nstrength = 0.8\nkeep-skin = 0.5\n[output web]\nsize = 640\n"


class Sidecars(StudioTest):
    def setUp(self):
        super().setUp()
        self.put("looks/Café 1.jpg", picture("coffee"))
        self.put("in/a/1.jpg", picture())

    def check(self, text, name="in/a/1.jpg.bhl", status=0):
        self.put(name, text)
        return self.bhl("check", name, status=status).replace(f"{self.root}/", "")

    def test_as_people_type_them(self):
        expected = self.check(CLEAN)
        self.assertEqual(
            expected,
            "source = in/a/1.jpg\nexample = looks/Café 1.jpg\nkeep-skin = 0.5\nstrength = 0.8\n\n"
            "[output web]\nsize = 640\n# writes out/a/web/1.jpg\n",
        )
        for text in (
            "\ufeff" + CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r").rstrip(),
            CLEAN.replace("\n", "\v\n").replace(" = ", "\t=\f"),
            CLEAN.replace("strength", "  STRENGTH").replace("keep-skin", "Keep Skin"),
            CLEAN.replace("= ../", "= “../")
            .replace(".jpg", ".jpg”")
            .replace("0.8", '"0.8"'),
            CLEAN.replace("0.8", "0,8").replace("0.5", "50 %").replace("640", "640px"),
            CLEAN.replace("/", "\\").replace(" = ", ":\u00a0"),
            CLEAN.replace("Café", "CAFE\u0301").replace("looks", "Looks"),
            "# note\n; note\n\n" + CLEAN.replace("\n", " # why\n"),
        ):
            with self.subTest(text):
                self.assertEqual(self.check(text), expected)
        (self.root / "in/a/1.jpg.bhl").unlink()
        self.assertEqual(self.check(CLEAN, "in/a/1.JPG.bhl.txt"), expected)

    def test_what_is_wrong_is_named(self):
        self.put("looks/twin.jpg", picture())
        self.put("looks/TWIN.jpg", picture())
        for text, message in (
            (
                EXAMPLE + "strenght = 1",
                'line 2: unknown key "strenght"; did you mean "strength"?',
            ),
            (EXAMPLE + "szie = 100", 'did you mean "size"'),
            (EXAMPLE + "contrast = 1", 'unknown key "contrast"; man bhl-sidecar'),
            (EXAMPLE + "mask = 10, 20, 30", "line 2: .*not a rectangle"),
            (
                "match-to = 1.jpg\nfit-on = 1.jpg",
                "line 2: fit-on has no effect without an example",
            ),
            (EXAMPLE + "tint = 15", "line 2: tint must be from -1 to 1"),
            (EXAMPLE + "strength", "line 2: expected key = value"),
            (EXAMPLE + "ignore = Trash", "line 2: .*move it to a folder.bhl"),
            (EXAMPLE + "name = {nmae}_web", "line 2: .*only {name}"),
            (EXAMPLE + "name = ../{name}", "line 2: .*cannot be a file's name"),
            (EXAMPLE + "name = {name}.jpg", "line 2: .*extension"),
            (EXAMPLE + "strength = 80", "line 2: strength must be from 0 to 1.*80%"),
            (EXAMPLE + "strength = nan", "line 2: strength must be a number"),
            (
                EXAMPLE + "strength = 1\nstrength = 0",
                "line 3: strength is already set on line 2",
            ),
            (EXAMPLE + "size = 2,048", "line 2: .*two ways"),
            (EXAMPLE + "intent = mach", "line 2: .*choose from auto"),
            (EXAMPLE + "[web]", r"line 2: .*\[output web\]"),
            (EXAMPLE + "[output a]\nstrength = 1", "line 3: .*move it above"),
            (
                EXAMPLE + "method = edm\niterations = 9",
                "line 3: iterations has no effect",
            ),
            (EXAMPLE + "look = x.cube", "line 1: example has no effect"),
            (EXAMPLE + "stronger please", "line 2: expected key = value"),
            (EXAMPLE + "version = 2", "line 2: version"),
            ("example = C:\\looks\\hero.jpg", "line 1: .*your own computer"),
            ("example = ../../looks/Twin.jpg", "line 1: .*more than one file"),
            ("example = x.cube", "line 1: .*look = x.cube"),
            ("example = absent.jpg", "line 1: there is no in/a/absent.jpg"),
            (CLEAN.encode("cp1252"), "line 1: .*save the file as UTF-8"),
            (CLEAN.encode("utf-16"), "UTF-16; choose Save As"),
            ("{\\rtf1\\ansi " + EXAMPLE + "}", "Make Plain Text"),
            (EXAMPLE + "#\n" * 40000, "limit of 64 KB"),
        ):
            with self.subTest(message):
                self.assertRegex(
                    self.check(text, status=1), "in/a/1.jpg.bhl.*" + message
                )

    def test_nearer_sidecars_override(self):
        self.put("looks/x.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
        self.put(
            "in/folder.bhl",
            "example = ../looks/hero.jpg\nstrength = 0.3\nfit-on = a/1.jpg",
        )
        self.put(
            "in/a/folder.bhl", "keep-skin = 1\n[output Web]\nsize = 100\nquality = 50"
        )
        self.assertEqual(
            self.check(
                "strength = 0.6\n[output web]\nquality = 70\n[output lab]\nformat = tif"
            ),
            "source = in/a/1.jpg\nexample = looks/hero.jpg\nfit = once\nkeep-skin = 1\n"
            "strength = 0.6\nfit-on = in/a/1.jpg\n\n"
            "[output Web]\nquality = 70\nsize = 100\n# writes out/a/Web/1.jpg\n\n"
            "[output lab]\nformat = tiff\n# writes out/a/lab/1.tif\n",
        )
        self.assertNotIn("fit-on", self.check("example = 1.jpg"))
        self.assertNotRegex(
            self.check("look = ../../looks/x.cube"), "example|fit|keep-skin"
        )
        self.assertIn("pictures covered: 1", self.bhl("check", "in/folder.bhl"))

    def test_trims_and_rectangles(self):
        self.assertEqual(
            self.check(
                "Exposure = +0,50 EV\nwarmth = \u22120.3 stops\nmask = 0,0,50%,9 # card"
            ),
            "source = in/a/1.jpg\nexposure = 0.5\nmask = 0,0,50%,9\nwarmth = -0.3\n"
            "# writes out/a/1.jpg\n",
        )
        self.run_all()

    def test_edm_inherits_no_keep_controls(self):
        self.put("in/a/folder.bhl", EXAMPLE + "keep-skin = 1")
        self.assertNotIn("keep-skin", self.check("method = edm"))
        self.assertIn("keep-skin = 0.5", self.check("method = edm\nkeep-skin = 0.5"))

    def test_which_files_are_jobs(self):
        self.shoot("source-mask = face.png", frames=("1.jpg", "2.jpg", "deep/er/3.jpg"))
        for name in ("face.png", "2.mask.png"):
            self.put(f"in/a/{name}", picture(suffix=".png"))
        self.put("in/b/4.jpg", picture())
        self.put("in/b/any name.bhl", EXAMPLE + "source = 4.jpg")
        self.run_all()
        self.assertEqual(
            sorted(self.outputs()), ["a/1.jpg", "a/2.jpg", "a/deep/er/3.jpg", "b/4.jpg"]
        )
        self.assertEqual(self.status()["waiting"], 0)
        self.assertIn("source =", self.check(EXAMPLE, "in/b/foldr.bhl", status=1))

    def test_every_option_of_the_operation_is_a_key(self):
        usage = vips("bhl_transfer").partition("optional arguments:")[2].splitlines()
        inputs = [
            line.split() for line in usage if ", input " in line and "rect " not in line
        ]
        values = {
            "VipsImage": "1.jpg",
            "gdouble": "0.25",
            "gint": "3",
            "VipsBhlIntent": "look",
        }
        lines = [f"{words[0]} = {values[words[-1]]}" for words in inputs]
        self.assertGreater(len(lines), 10)
        resolved = (
            self.check(EXAMPLE + "\n".join(lines)).replace("in/a/", "").splitlines()
        )
        self.assertLessEqual(set(lines), set(resolved))
        self.run_all()


if __name__ == "__main__":
    unittest.main()
