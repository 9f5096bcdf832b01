"""The manual and the completion know every command, option and key."""

import re
import subprocess
import unittest

from studio import BHL, ROOT, StudioTest


def macros(page, name):
    """The words that follow a macro of that name."""
    return set(re.findall(rf"\b{name} -?([\w-]+)", (ROOT / "man" / page).read_text()))


class Manual(StudioTest):
    def options(self, command):
        return set(
            re.findall(
                r"^  (?:-., )?--([\w-]+)", self.bhl(command, "--help"), re.MULTILINE
            )
        )

    def test_commands_and_options(self):
        commands = set(re.findall(r"^  bhl (\w+)", self.bhl("--help"), re.MULTILINE))
        self.assertEqual(macros("bhl.1", "It Cm"), commands)
        options = set().union(*map(self.options, commands))
        described = macros("bhl.1", r"Fl(?: \w ,)?") | macros("bhl-sidecar.5", "Ic")
        self.assertEqual(options - described, set())
        self.assertEqual(
            {x for x in macros("bhl.1", "It Fl") if len(x) > 1} - options, set()
        )

    def test_keys(self):
        of_folders = {"version", "source", "example", "look", "skip", "ignore", "refit"}
        keys = (
            self.options("transfer") - self.options("run") - {"force", "timings"}
            | of_folders
        )
        self.assertEqual(macros("bhl-sidecar.5", "Ic") - {"bhl"}, keys)
        for key in of_folders:
            self.put("folder.bhl", f"{key} =")
            self.assertIn("has no value", self.bhl("check", "folder.bhl", status=1))

    def test_the_sidecar_in_the_manual_is_valid(self):
        page = (ROOT / "man/bhl-sidecar.5").read_text()
        (text,) = re.findall(r"indent\n(.*?)\.Ed", page, re.DOTALL)
        self.put("job.bhl", text)
        self.bhl("check", "job.bhl")

    def test_completion(self):
        def complete(*words):
            script = '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _bhl "$1"; echo ${COMPREPLY[@]}'
            command = [
                "bash",
                "-c",
                script,
                ROOT / "daemon/completion.bash",
                BHL,
                *words,
            ]
            return subprocess.check_output(command, text=True).split()

        self.assertEqual(complete("w"), ["watch"])
        self.assertEqual(complete("run", "--re"), ["--redo"])
        self.assertEqual(complete("transfer", "--intent", "m"), ["match", "mood"])
        self.assertEqual(complete("transfer", "--mask", ""), [])
        self.assertEqual(complete("fit", "--kind", ""), ["abstract", "link", "input"])
        self.assertEqual(complete("status", "--pr"), ["--prometheus"])


if __name__ == "__main__":
    unittest.main()
