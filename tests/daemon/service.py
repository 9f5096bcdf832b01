"""The systemd units, and the notify protocol on a socket of our own."""

import os
import pathlib
import re
import shutil
import signal
import socket
import subprocess
import unittest

from studio import BHL, ROOT, StudioTest

UNITS = pathlib.Path(os.environ["BHL_UNITS"])
LINK_OPTIONS = ROOT / "systemd/link-options"


class Service(StudioTest):
    def test_notify_protocol(self):
        manager = self.enterContext(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        manager.bind(str(self.folder / "notify"))
        manager.settimeout(120)

        def hear(start):
            while not manager.recv(4096).decode().startswith(start):
                pass

        self.env |= {"NOTIFY_SOCKET": str(self.folder / "notify"), "WATCHDOG_USEC": "400000"}
        watch = self.watch()
        hear("READY=1")
        self.shoot()
        hear("STATUS=watching: 1 done")
        for _ in range(3):
            hear("WATCHDOG=1")
        watch.send_signal(signal.SIGHUP)
        hear("RELOADING=1")
        hear("READY=1")
        watch.terminate()
        hear("STOPPING=1")
        manager.close()
        self.assertEqual(watch.wait(), 0)
        self.assertIn("stopped", self.read("status.txt"))

    def test_a_stop_finishes_the_job_in_hand_and_starts_no_other(self):
        self.with_faults("hold")
        self.shoot("fit = each", frames=("held.jpg", "later.jpg"))
        watch = self.watch("--workers=1")
        self.until(lambda: any("held.jpg" in line for line in self.system_log()))
        os.killpg(watch.pid, signal.SIGINT)
        self.until(lambda: "stopping" in watch.log())
        (self.switches / "hold").unlink()
        self.assertEqual(watch.wait(), 0)
        self.assertEqual(list(self.outputs()), ["a/held.jpg"])

    @unittest.skipUnless(shutil.which("systemd-analyze"), "needs systemd")
    def test_units(self):
        def analyse(*words):
            done = subprocess.run(
                ["systemd-analyze", *words], capture_output=True, text=True, check=False
            )
            self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)

        for unit in [*UNITS.glob("*.service"), *ROOT.glob("systemd/*@.t*")]:
            text = re.sub(r"ExecStart=\S+", f"ExecStart={BHL}", unit.read_text())
            text = re.sub(r"/\S+/link-options", str(LINK_OPTIONS), text)
            (self.folder / unit.name).write_text(text)
        for name in (
            "bhl@srv-a\\x20b.service",
            "bhl-batch@srv-a.service",
            "bhl-batch@srv-a.timer",
            "bhl-mounts@srv-a.target",
        ):
            analyse("verify", "--recursive-errors=no", "--man=no", self.folder / name)
            if name.endswith("service"):
                analyse("security", "--offline=true", "--threshold=15", self.folder / name)

    def options_of(self, instance):
        """Returns the files that the units would read, in order, and what was said."""
        words = [LINK_OPTIONS, instance, self.folder]
        said = subprocess.check_output(words, stderr=subprocess.STDOUT, text=True)
        links = sorted((self.folder / "run/bhl" / instance.replace("\\", "")).glob("*"))
        return [link.resolve().name for link in links if link.exists()], said

    @unittest.skipUnless(shutil.which("systemd-escape"), "needs systemd")
    def test_options_are_found_under_the_plain_name_and_the_escaped_one(self):
        (self.folder / "etc/default").mkdir(parents=True)
        for path in ("/srv/photo-studio", "/srv/a b", "/srv/München", "/srv/[a]*$b'%i"):
            instance = subprocess.check_output(["systemd-escape", "-p", path], text=True).strip()
            names = ["bhl" + path.replace("/", "-"), f"bhl-{instance}"]
            self.assertEqual(self.options_of(instance), ([], ""))
            for name in names:
                (self.folder / "etc/default" / name).touch()
            self.assertEqual(self.options_of(instance), (names, ""))

        (self.folder / "srv/a b/.bhl").mkdir(parents=True)
        self.assertIn("bhl-srv-a b", self.options_of("srv-a\\x20b")[0])
        (self.folder / "srv/photo/studio/.bhl").mkdir(parents=True)
        names, said = self.options_of("srv-photo\\x2dstudio")
        self.assertEqual(names, ["bhl-srv-photo\\x2dstudio"])
        self.assertIn("is for /srv/photo/studio", said)

    @unittest.skipUnless(shutil.which("systemd-sysusers"), "needs systemd")
    def test_sysusers(self):
        (self.folder / "etc").mkdir()
        words = [
            "systemd-sysusers",
            "--dry-run",
            "--root",
            self.folder,
            ROOT / "systemd/bhl.sysusers",
        ]
        said = subprocess.check_output(words, stderr=subprocess.STDOUT, text=True)
        self.assertRegex(said, "Creating user '?bhl")


if __name__ == "__main__":
    unittest.main()
