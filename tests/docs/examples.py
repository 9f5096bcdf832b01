"""Runs the examples in the README, docs/ and man/, on stand-ins for the files that they name.

C and Python examples run whole, as does a hot folder's from `bhl init` to `bhl run`. Of the other
shell examples, the commands that make pictures run; those that install, measure, watch a folder or
manage a service do not.
"""

import importlib.util
import os
import re
import shlex
import shutil
import sys
import unittest

from programs import ROOT, ProgramTest

PROGRAMS = ("vips ", "vipsheader ", "bhl transfer ", "bhl fit ", "ffmpeg ", "convert ")
HOT_FOLDER = re.compile(r"^bhl init (\w+).*\n(?:(?:cp|echo|mkdir) .*\n)+bhl run \1\b", re.MULTILINE)
PICTURE = re.compile(r"[\w./-]*\w\.(?:jpe?g|png|tiff?|webp|cube|icc)\b")
OWN_OUTPUT = r"^(confidence [\d.]+|\w+\.jpg \w+ [\d.e-]+|bhl_apply: strength must be .*|)$"
PHOTOS = sorted((ROOT / "samples").glob("*.jpg"))


def blocks(language):
    """Yields each document's name with its examples in that language."""
    for path in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        if path.name == "studio.md":  # tests/studio runs its recipes
            continue
        pattern = rf"^ *```{language}\n(.*?)^ *```"
        yield path.name, re.findall(pattern, path.read_text(), re.MULTILINE | re.DOTALL)
    for path in sorted(ROOT.glob("man/*.[1-8]")) if language == "sh" else ():
        pattern = r"^\.(?:Bd -literal|EX)[^\n]*\n(.*?)^\.E[dE]$"
        found = re.findall(pattern, path.read_text(), re.MULTILINE | re.DOTALL)
        yield path.name, [text.replace("\\-", "-").replace("\\e", "\\") for text in found]


def commands():
    for name, found in blocks("sh"):
        lines = "".join(found).replace("\\\n", " ").splitlines()
        lines = [line.strip().removeprefix("$ ") for line in lines]
        yield name, [line for line in lines if line.startswith(PROGRAMS)]


class Examples(ProgramTest):
    def stand_in(self, text):
        """Makes each file that text names, unless an earlier example wrote it."""
        for name in PICTURE.findall(text):
            path = self.folder / name
            self.assertTrue(path.resolve().is_relative_to(self.folder.resolve()), name)
            if path.exists():
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            if name.startswith("samples/"):
                shutil.copy(ROOT / name, path)
            elif path.suffix in (".cube", ".icc") or re.search("look|hald", path.stem):
                self.vips("bhl_fit", *PHOTOS[:2], path)
            else:
                photo = PHOTOS[sum(name.encode()) % len(PHOTOS)]
                self.vips("thumbnail", photo, path, "96", "--height=64", "--size=force")

    def run_example(self, text, *words):
        self.stand_in(text)
        done = self.run_program(*words)
        self.assertNotRegex(done.stderr.decode(), "-(WARNING|CRITICAL)")
        return done.stdout.decode()

    def run_program_example(self, text, *words):
        """Anything else on standard output would corrupt a picture that is written there."""
        for line in self.run_example(text, *words).splitlines():
            self.assertRegex(line, OWN_OUTPUT)

    def make_model(self):
        upstream = os.environ.get("BHL_EDM_UPSTREAM")
        if not upstream:
            self.skipTest("needs BHL_EDM_UPSTREAM")
        self.run_program(ROOT / "scripts/bhl-edm-model", upstream, "--output", "model")

    def test_shell(self):
        count = 0
        for name, lines in commands():
            self.setUp()
            for line in lines:
                with self.subTest(name=name, line=line):
                    count += 1
                    if "edm_stylize" in line and not (self.folder / "model").exists():
                        self.make_model()
                    model = " --model model" if "edm_stylize" in line else ""
                    if line.startswith("bhl "):
                        # Its output has a stand-in too.
                        line = re.sub(r"^bhl \w+", r"\g<0> --force", line)
                    self.run_example(line, "sh", "-ec", line + model)
        self.assertGreater(count, 10)

    def test_hot_folders(self):
        texts = [text for _, found in blocks("sh") for text in found]
        sessions = [session for text in texts for session in HOT_FOLDER.finditer(text)]
        self.assertTrue(sessions)
        for session in sessions:
            with self.subTest(session[0]):
                self.setUp()
                copied = re.findall(r"^cp (-r )?(.*) \S+$", session[0], re.MULTILINE)
                for is_folder, name in copied:
                    self.stand_in(f"{name}/frame.jpg" if is_folder else name.replace("*", "frame"))
                self.run_program("sh", "-ec", session[0])
                self.assertTrue(list((self.folder / session[1] / "out").rglob("*.jpg")))

    def test_every_jpeg_has_its_load_or_save_option(self):
        for name, lines in commands():
            for line in (line for line in lines if line.startswith("vips ")):
                for word in shlex.split(line, comments=True):
                    if re.search(r"\.jpe?g\b", word):
                        with self.subTest(name=name, line=line):
                            self.assertRegex(word, r"[\[,](fail[_-]on=truncated|Q=\d+)")

    def programs(self, language):
        found = [text for _, texts in blocks(language) for text in texts]
        self.assertTrue(found)
        return found

    def test_c(self):
        flags = self.run_program("pkg-config", "--cflags", "--libs", "vips-bhl").stdout.decode()
        flags = shlex.split(" ".join([flags, *map(os.getenv, ("CFLAGS", "LDFLAGS"), ("", ""))]))
        for text in self.programs("c"):
            (self.folder / "example.c").write_text(text)
            self.run_program("cc", "-Wall", "-Werror", "-o", "example", "example.c", *flags)
            self.run_program_example(text, "./example")

    @unittest.skipUnless(importlib.util.find_spec("pyvips"), "scripts/test-conda has pyvips")
    def test_python(self):
        for text in self.programs("python"):
            self.run_program_example(text, sys.executable, "-c", text)


if __name__ == "__main__":
    unittest.main()
