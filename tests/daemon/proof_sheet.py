"""The proof sheet, opened as a file in Chromium."""

import base64
import functools
import json
import os
import re
import shutil
import subprocess
import unittest

from studio import SCRATCH, StudioTest, delta_e, header, picture, vips

CHROMIUM = shutil.which("chromium")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
    "--window-size=1400,900",
] + ["--host-resolver-rules=MAP * ~NOTFOUND"]


class Browser:
    """Speaks the DevTools protocol over the pipes that Chromium takes as descriptors 3 and 4."""

    def __init__(self, profile):
        flags = [*FLAGS, f"--user-data-dir={profile}"] + ["--no-sandbox"] * (
            os.geteuid() == 0
        )
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", CHROMIUM, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.unread, self.session, self.errors = b"", {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Runtime.enable")

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while True:
            while b"\0" not in self.unread:
                more = self.process.stdout.read(65536)
                assert more, "Chromium has gone"
                self.unread += more
            text, _, self.unread = self.unread.partition(b"\0")
            if "id" in (message := json.loads(text)):
                return message["result"]
            if message["method"] == "Runtime.exceptionThrown":
                self.errors.append(message["params"])

    def value(self, expression):
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, expression):
        return self.value(
            f"[...document.querySelectorAll({selector!r})].map(x => {expression})"
        )

    def click(self, selector):
        self.value(f"document.querySelector({selector!r}).click()")

    def fill(self, name, value):
        self.value(
            f"{{const x = document.querySelector('[name={name}]'); x.value = {json.dumps(value)};"
            "x.dispatchEvent(new Event('input', {bubbles: true}))}"
        )

    def press(self, key):
        code = {"Escape": 27}.get(key, 0)
        for kind in ("keyDown", "keyUp"):
            self.call(
                "Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code
            )

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.communicate()


class ProofSheet(StudioTest):
    browser = None

    @classmethod
    def tearDownClass(cls):
        if cls.browser:
            cls.browser.close()

    def open_sheet(self):
        if not CHROMIUM:
            self.skipTest("needs Chromium")
        browser = ProofSheet.browser = self.browser or Browser(SCRATCH / "profile")
        address = (self.out / "a/proof.html").as_uri()
        browser.call("Page.navigate", url=address)
        self.until(
            lambda: (
                browser.value("[location.href, document.readyState]")
                == [address, "complete"]
            )
        )
        self.addCleanup(lambda: self.assertEqual(browser.errors, []))
        return browser

    def frames(self):
        data = re.search(
            'type="application/json">(.*?)</script>',
            self.read("a/proof.html"),
            re.DOTALL,
        )
        return json.loads(data[1])["frames"]

    def names(self):
        return self.browser.each(".tile span", "x.textContent")

    def text(self, selector):
        return self.browser.each(selector, "x.innerText")[0]

    def test_the_thumbnails_show_source_result_and_example(self):
        self.shoot("intent = look")
        self.run_all()
        views = {
            "before": "in/a/1.jpg",
            "after": "out/a/1.jpg",
            "example": "looks/hero.jpg",
        }
        (frame,) = self.frames()
        files = {
            view: self.out / "a" / frame[view]["small"].split("?")[0] for view in views
        }
        for view, path in views.items():
            distances = {x: delta_e(files[view], self.root / x) for x in views.values()}
            self.assertEqual(min(distances, key=distances.get), path)
            full = self.out / "a" / frame[view]["full"].split("?")[0]
            self.assertEqual(full.resolve(), self.root / path)
        self.put("in/a/1.jpg", picture(size=1600))
        self.run_all()
        self.assertEqual(header(files["after"])["width"], "400")

    def test_a_withdrawn_frame_leaves_no_picture(self):
        self.shoot(frames=("1.jpg", "2.jpg"))
        self.run_all()
        mine = self.put("out/a/.proof/mine.jpg", "mine")
        for name, left in (("1.jpg", 3), ("2.jpg", 0)):
            (self.root / "in/a" / name).unlink()
            self.run_all()
            self.assertEqual(len(set(mine.parent.iterdir()) - {mine}), left)
            self.assertEqual((self.out / "a/proof.html").exists(), left > 0)
        self.assertTrue(mine.exists())

    def test_names_stay_text_and_trouble_is_found(self):
        odd = '<img src=x onerror="alert(1)"><!--<script> @SCRIPT@ #1 & 100%?.jpg'
        self.shoot("intent = look\n", frames=(odd,))
        self.put("in/a/late.jpg.bhl", "strength = 1")
        self.put("in/a/stranger.jpg", picture("dandelions"))
        self.put("in/a/stranger.jpg.bhl", "intent = match")
        self.put("in/a/wrong.jpg", picture())
        self.put("in/a/wrong.jpg.bhl", "strength = </script>")
        self.run_all(status=1)
        browser = self.open_sheet()

        self.assertEqual(self.names()[0], odd)
        self.until(lambda: browser.each(".done img", "x.naturalWidth") == [64] * 2)
        browser.click(".tile")
        self.assertEqual(self.text("h2"), odd)
        link = browser.each("#links a", "decodeURIComponent(x.pathname)")
        self.assertEqual(link, [str(self.out / "a" / odd)])
        self.assertRegex(self.text("#facts"), r"total \d+ ms")
        browser.press("ArrowRight")
        self.assertIn("Waiting: there is no in/a/late.jpg", self.text("#warnings"))
        browser.press("Escape")

        browser.fill("sort", "doubt")
        self.assertEqual(self.names()[0], "stranger.jpg")
        browser.click("input[value=doubt]")
        self.assertEqual(self.names(), ["stranger.jpg"])
        browser.click("input[value=failure]")
        browser.fill("sort", "failure")
        self.assertEqual(self.names(), ["wrong.jpg", "late.jpg"])
        browser.fill("search", "WRONG")
        browser.click(".tile")
        self.assertIn('not "</script>"', self.text("#warnings"))
        self.assertEqual(browser.each("#correction", "x.hidden"), [True])

    def test_the_bad_frames_of_a_series_come_first(self):
        self.put("in/a/folder.bhl", "exposure = 0.1")
        for i in range(9):
            self.put(f"in/a/{i}.png", picture("astronaut", ".png"))
        self.put("in/a/3.png.bhl", "warmth = 0.8")
        self.put("in/a/5.png.bhl", "exposure = 4")
        vips(
            "linear",
            self.root / "in/a/0.png",
            self.root / "in/a/7.png",
            0.85,
            0,
            "--uchar",
        )
        self.run_all()
        browser = self.open_sheet()

        for kind, names in (("drift", "357"), ("change", "35"), ("clipping", "5")):
            browser.click(f"input[value={kind}]")
            self.assertEqual(self.names(), [f"{name}.png" for name in names])
            browser.click("input[value=all]")
            browser.fill("sort", kind)
            self.assertEqual(
                {name[0] for name in self.names()[: len(names)]}, set(names)
            )
            browser.fill("sort", "name")

    def test_a_remark_shows_once_and_its_frame_can_be_left_out(self):
        self.shoot("[output a]\n[output b]", frames=("1.jpg", "2.jpg"))
        self.put("in/a/2.xmp", "<damaged")
        self.run_all()
        browser = self.open_sheet()
        browser.call(
            "Browser.setDownloadBehavior",
            behavior="allow",
            downloadPath=str(self.folder),
        )
        browser.click("input[value=remarks]")
        self.assertEqual(self.names(), ["2.jpg"])
        browser.click(".tile")
        self.assertEqual(self.text("#warnings").count("rating and keywords"), 1)

        browser.click("[name=skip]")
        browser.click("#save")
        self.until((self.folder / "2.jpg.bhl").exists)
        (self.folder / "2.jpg.bhl").rename(self.root / "in/a/2.jpg.bhl")
        self.run_all()
        self.assertEqual([frame["name"] for frame in self.frames()], ["1.jpg"])

    def test_the_keyboard_flips_the_views(self):
        self.shoot(frames=("1.jpg", "2.jpg"))
        self.run_all()
        browser = self.open_sheet()
        self.assertRegex(self.text("#decisions"), "The intent is .* 1.jpg")
        browser.click(".tile")
        for key, file in (
            ("b", "in/a/1.jpg"),
            ("ArrowRight", "in/a/2.jpg"),
            (" ", "out/a/2.jpg"),
            ("e", "looks/hero.jpg"),
            ("ArrowLeft", "looks/hero.jpg"),
            ("A", "out/a/1.jpg"),
        ):
            browser.press(key)
            shown = functools.partial(
                browser.each, ".shown img", "new URL(x.src).pathname"
            )
            self.until(lambda shown=shown: "/.proof/" not in shown()[0])
            self.assertEqual(shown(), [str(self.root / file)])

    def test_a_trim_is_previewed_as_it_comes_out_and_saved(self):
        self.put("in/a/folder.bhl", "warmth = 0.2\n")
        self.put("in/a/1.png", picture("astronaut", ".png", 200))
        own = self.put(
            "in/a/1.png.bhl.txt", "# private\nexposure = -0.3\n[output web]\ndepth = 8"
        )
        self.run_all()
        self.assertNotIn("private", self.read("a/proof.html"))
        result, first = self.out / "a/web/1.png", self.folder / "first.png"
        shutil.copy(result, first)
        browser = self.open_sheet()
        browser.call(
            "Browser.setDownloadBehavior",
            behavior="allow",
            downloadPath=str(self.folder),
        )

        browser.click(".tile")
        for key, value in (("exposure", 0.5), ("warmth", -0.4), ("tint", 0.2)):
            browser.fill(key, value)
        browser.value("stage.style = 'margin: 0; width: 200px; height: 200px'")
        self.until(lambda: "/web/1.png" in browser.each(".shown img", "x.src")[0])
        clip = {"x": 0, "y": 0, "width": 200, "height": 200, "scale": 1}
        shot = browser.call("Page.captureScreenshot", clip=clip)
        preview = self.put("preview.png", base64.b64decode(shot["data"]))
        browser.press("s")
        self.until((self.folder / own.name).exists)

        (self.folder / own.name).replace(own)
        self.assertEqual(
            own.read_text(),
            "exposure = 0.5\nwarmth = -0.4\ntint = 0.2\n[output web]\ndepth = 8\n",
        )
        self.run_all()
        self.assertGreater(delta_e(first, result), 8)
        self.assertLess(delta_e(preview, result), 0.6)

    def test_2000_frames_load_as_they_are_scrolled_to(self):
        self.shoot()
        self.run_all()
        # The page is under test here, so one frame's data stands for them all.
        (frame,) = self.frames()
        many = [
            frame
            | {"name": f"{i}.jpg", "after": {"small": f"{frame['after']['small']}-{i}"}}
            for i in range(2000)
        ]
        page = self.read("a/proof.html")
        start, end = page.index('"frames":'), page.index("</script>")
        self.put(
            "out/a/proof.html",
            f'{page[:start]}"frames":{json.dumps(many)}}}{page[end:]}',
        )
        browser = self.open_sheet()
        loaded = "x.naturalWidth > 0"

        on_screen = browser.each(
            ".tile", "x.getBoundingClientRect().bottom < innerHeight"
        )
        self.assertEqual(len(on_screen), 2000)
        self.assertGreaterEqual(sum(on_screen), 48)
        self.until(lambda: all(browser.each(".tile:first-child img", loaded)))
        self.assertLess(sum(browser.each(".tile img", loaded)), 600)
        browser.value("document.querySelector('.tile:last-child').scrollIntoView()")
        self.until(lambda: all(browser.each(".tile:last-child img", loaded)))
        self.assertTrue(
            browser.value("document.documentElement.scrollWidth <= innerWidth")
        )


if __name__ == "__main__":
    unittest.main()
