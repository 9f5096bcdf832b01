"""What docs/server.md says, in the guest. scripts/test-service runs this in its build folder."""

import json
import pathlib
import re
import shlex
import subprocess
import unittest

import guest
from guest import run, until

ROOT = pathlib.Path(__file__).resolve().parents[2]
BLOCKS = re.findall(r"```\w*\n(.*?)```", (ROOT / "docs/server.md").read_text(), re.DOTALL)
# Applying a look takes a second under emulation, where a fit takes a minute.
CUBE = "LUT_3D_SIZE 2\n" + "".join(
    f"{r} {g * 0.9} {b * 0.8}\n" for b in (0, 1) for g in (0, 1) for r in (0, 1)
)
# nfsdcld can spin if the NFS server restarts without it.
SERVERS = {"cifs": "smbd", "nfs": "nfs-server nfsdcld"}
AS_BHL = "setpriv --reuid bhl --regid bhl --init-groups"


def documented(words, name="studio"):
    """The page's one block of code that has these words, for a folder of another name."""
    (block,) = (block for block in BLOCKS if words in block)
    return block.replace("studio", name)


def write(path, content):
    data = content.encode() if isinstance(content, str) else content
    run(f"install -D -m 755 /dev/stdin {shlex.quote(path)}", data)


def instance(path):
    return subprocess.check_output(["systemd-escape", "--path", path], text=True).strip()


def unit(path, kind="bhl"):
    return shlex.quote(f"{kind}@{instance(path)}.service")


def fstab_line(kind, point, folder=""):
    """The documented line, for a folder of the share and a mount point of our choice."""
    source, _, *rest = documented(f" {kind} ", "share").split()
    return " ".join([source + folder, point, *rest])


def setUpModule():
    guest.boot_id()
    if guest.attempt("test -e /root/ready")[0] == 0:
        return
    for name in ("cat", "coffee"):
        small = ["vips", "thumbnail", ROOT / f"samples/{name}.jpg", ".jpg", "64"]
        write(f"/opt/{name}.jpg", subprocess.check_output(small))
    write("/opt/warm.cube", CUBE)
    write("/etc/samba/smb.conf", "[global]\nload printers = no\n" + documented("[studio]", "share"))
    write("/etc/nfs.conf.d/quick.conf", "[nfsd]\ngrace-time = 10\nlease-time = 10\nthreads = 2\n")
    run("""
        mkdir -p /opt/packages
        mount -t 9p -o trans=virtio,ro packages /opt/packages
        dpkg -i /opt/packages/*.deb
        echo '127.0.0.1 nas' >>/etc/hosts
        useradd --create-home admin
        useradd --groups bhl retoucher
        echo 'admin ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/admin
        printf 'guest-only\\nguest-only\\n' | smbpasswd -s -a retoucher
        printf 'username=retoucher\\npassword=guest-only\\n' >/etc/nas-credentials
        install -d -g bhl -m 2775 /srv/share
        echo '/srv/share 127.0.0.1(rw,no_subtree_check,no_root_squash)' >/etc/exports
        umount /opt/packages
        touch /root/ready""")


class GuestTest(unittest.TestCase):
    def hot_folder(self, path):
        """With one shoot, a, that has no frames yet."""
        folder = shlex.quote(path)
        run(f"""
            rm -rf {folder}
            install -d -g bhl -m 2775 {folder}
            bhl init {folder}
            cd {folder}
            umask 002
            mkdir in/a
            cp /opt/warm.cube looks/
            echo 'look = ../../looks/warm.cube' >in/a/folder.bhl""")
        return path

    def add_frames(self, path, *names):
        frames = " ".join(f"{name}.jpg" for name in names)
        run(f"cd {shlex.quote(path)}/in/a; tee {frames} </opt/cat.jpg >/dev/null")

    def until_done(self, path, *names):
        until(" && ".join(f"test -s {shlex.quote(path)}/out/a/{name}.jpg" for name in names))

    def assert_works(self, path, name):
        self.add_frames(path, name)
        self.until_done(path, name)

    def serve(self, path):
        self.addCleanup(run, f"systemctl stop {unit(path)}")
        run(f"systemctl start {unit(path)}")

    def state(self, name, what):
        return run(f"systemctl show --value --property {what} {name}")

    def mount(self, kind, point, change=lambda options: options):
        """Each mount is a client of its own."""
        source, _, _, options, *_ = fstab_line(kind, point).split()
        apart = "nosharesock" if kind == "cifs" else "nosharecache"
        run(f"""
            systemctl start {SERVERS[kind]}
            mkdir -p {point}
            mount -t {kind} -o {change(options).replace("nofail", apart)} {source} {point}""")
        self.addCleanup(run, f"umount {point}")
        return point

    def jobs_done(self, path):
        lines = run(f"cat {path}/out/timings.jsonl").split("\n")
        return sorted(json.loads(line)["job"] for line in lines)


class Service(GuestTest):
    def test_the_documented_set_up(self):
        name = unit("/srv/studio")
        self.addCleanup(run, f"systemctl disable --now {name}")
        run("runuser --login admin -c 'sh -e'", documented("bhl init").encode())
        retoucher = """
            cd /srv/studio
            umask 002
            mkdir in/a
            cp /opt/coffee.jpg looks/hero.jpg
            cp sample.bhl in/a/folder.bhl
            cp /opt/cat.jpg in/a/1.jpg"""
        run("runuser --login admin -c 'sh -e'", retoucher.encode())
        until("grep -E '1 (done|failed)' /srv/studio/out/status.txt")
        self.assertIn("1 done", run("cat /srv/studio/out/status.txt"))
        until(f"journalctl --quiet --unit {name} BHL_JOB=a/1.jpg | grep .")
        entry = json.loads(run("journalctl --output json --lines 1 BHL_JOB=a/1.jpg"))
        fields = set(re.findall(r"`(BHL_\w+)`", (ROOT / "docs/server.md").read_text()))
        self.assertLessEqual(fields, set(entry))
        self.assertEqual(run("stat -c '%U %G %A' /srv/studio/out/a/1.jpg")[:14], "bhl bhl -rw-rw")

        run(f"systemctl reload {name}")
        until(f"journalctl --unit {name} | grep 'reading everything again'")
        self.assertEqual(self.state(name, "NRestarts"), "0")
        run(f"systemctl kill --signal KILL {name}")
        until(f"systemctl show {name} | grep -x NRestarts=1 && systemctl is-active {name}")

    def test_a_batch_does_not_repeat_for_a_failed_picture(self):
        path = self.hot_folder("/srv/nightly")
        self.add_frames(path, 1, 2)
        name = unit(path, "bhl-batch")
        run(f"""
            echo 'no-such-key = 1' >{path}/in/a/2.jpg.bhl
            systemctl start bhl-batch@srv-nightly.timer""")
        self.addCleanup(run, "systemctl stop bhl-batch@srv-nightly.timer")
        self.assertIn("01:00", self.state("bhl-batch@srv-nightly.timer", "NextElapseUSecRealtime"))
        guest.attempt(f"systemctl start {name}")
        self.assertEqual(self.jobs_done(path), ["a/1.jpg"])
        self.assertEqual(self.state(name, "SubState"), "failed")

    def test_options_for_a_path_with_a_hyphen_and_a_space(self):
        path = self.hot_folder("/srv/photo-studio 2")

        def arguments():
            run(f"systemctl restart {unit(path)}")
            return run(f"cat /proc/{self.state(unit(path), 'MainPID')}/cmdline").split("\0")[2:-1]

        run("mkdir -p '/srv/house looks'; rm -f /etc/default/bhl-srv-photo*")
        self.addCleanup(run, f"rm /etc/default/bhl; systemctl stop {unit(path)}")
        write("/etc/default/bhl", "BHL_OPTIONS=--poll=3\n")
        self.assertEqual(arguments(), ["--poll=3", "--", path])
        write("/etc/default/bhl-srv-photo-studio 2", documented("--workers"))
        self.assertEqual(arguments(), ["--workers", "4", "--allow", "/srv/house looks", "--", path])
        write(r"/etc/default/bhl-srv-photo\x2dstudio\x202", "BHL_OPTIONS=--poll=1\n")
        self.assertEqual(arguments(), ["--poll=1", "--", path])
        self.assert_works(path, 1)

    def test_the_command_for_a_finished_shoot_is_confined_until_it_is_let_out(self):
        path = self.hot_folder("/srv/orders")
        name = unit(path, "bhl-batch")
        write("/etc/default/bhl-srv-orders", documented("--on-done"))
        write(
            "/usr/local/bin/deliver",
            f"""#!/bin/bash
            said="$(id -un) $1"
            touch /srv/delivery/parcel && said+=" wrote"
            (: </dev/tcp/127.0.0.1/445) && said+=" connected"
            echo "$said" >{path}/said""",
        )
        run("install -d -g bhl -m 2775 /srv/delivery; systemctl start smbd")
        self.add_frames(path, 1)
        self.assertEqual(run(f"systemctl start {name}; cat {path}/said"), f"bhl {path}/out/a")

        drop_in = "/etc/systemd/system/bhl-batch@srv-orders.service.d/override.conf"
        write(drop_in, documented("[Service]"))
        self.addCleanup(run, f"rm {drop_in}")
        self.add_frames(path, 2)
        said = run(f"systemctl daemon-reload; systemctl start {name}; cat {path}/said")
        self.assertEqual(said, f"bhl {path}/out/a wrote connected")

    def test_a_replaced_folder(self):
        run("mkdir -p /srv/disk; mount -t tmpfs first /srv/disk")
        self.addCleanup(run, "umount /srv/disk")
        path = self.hot_folder("/srv/disk/restored")
        self.serve(path)
        self.assert_works(path, 0)
        ways = [
            f"mv {path} /srv/disk/old",
            f"rm -r {path}",
            "umount /srv/disk; mount -t tmpfs second /srv/disk",
        ]
        for number, way in enumerate(ways, 1):
            until(f"grep '{number} done' {path}/out/status.txt")
            run(f"""
                cp -a {path} /srv/backup
                {way}
                mv /srv/backup /srv/disk/new
                mv /srv/disk/new {path}""")
            self.assert_works(path, number)
        until(f"grep '4 done' {path}/out/status.txt")
        self.assertEqual(self.jobs_done(path), [f"a/{number}.jpg" for number in range(4)])


class Shares(GuestTest):
    def test_a_power_cut_and_a_boot_with_the_shares_down(self):
        local = self.hot_folder("/srv/local")
        for name in ("smb", "nfs", "batch"):
            self.add_frames(self.hot_folder(f"/srv/share/{name}"), 1)
        # One hot folder is a mount point, and the others lie inside a mount.
        lines = [fstab_line("cifs", "/mnt/smb", "/smb"), fstab_line("nfs", "/mnt/nfs")]
        write("/etc/fstab", "\n".join(lines) + "\n")
        watches = [unit(path) for path in (local, "/mnt/smb", "/mnt/nfs/nfs")]
        batch = unit("/mnt/nfs/batch", "bhl-batch")
        self.addCleanup(run, ": >/etc/fstab; systemctl daemon-reload")
        self.addCleanup(run, "systemctl stop mnt-smb.mount mnt-nfs.mount")
        self.addCleanup(run, f"systemctl disable --now {' '.join(watches)}")
        self.add_frames(local, *range(12))
        # A refused NFS mount would otherwise go on trying for two minutes.
        write("/etc/nfsmount.conf", "[NFSMount_Global_Options]\nretry=0\n")
        run(f"systemctl enable {' '.join(watches)}; sync; systemctl start --no-block {watches[0]}")
        guest.cut_power(f"until test -e {local}/out/a/11.jpg; do sleep 0.2; done")

        until("systemctl is-failed mnt-smb.mount && journalctl -b | grep 'Failed to mount.*nfs'")
        guest.attempt(f"systemctl start --no-block {batch}")
        for name in (*watches[1:], batch):
            until(f"journalctl -b --unit {name} | grep 'Failed with result'")
        run("systemctl start smbd nfs-server")
        for name in ("smb", "nfs", "batch"):
            self.until_done(f"/srv/share/{name}", 1)

        until(f"grep '12 done, 0 to do, 0 waiting, 0 failed' {local}/out/status.txt")
        self.assertEqual(run(f"md5sum {local}/out/a/*.jpg | cut -c-32 | uniq | wc -l"), "1")
        self.assertTrue(self.jobs_done(local))

        run("systemctl stop mnt-smb.mount")
        self.assertEqual(self.state(watches[1], "ActiveState"), "inactive")

    def test_an_outage_and_a_restore_on_the_server(self):
        for kind, server in SERVERS.items():
            path = self.hot_folder(f"/srv/share/outage-{kind}")
            self.serve(self.mount(kind, f"/mnt/{kind}-client") + f"/outage-{kind}")
            self.assert_works(path, 1)
            run(f"systemctl stop {server}")
            self.add_frames(path, 2)
            run(f"sleep 5; systemctl start {server}")
            until(f"grep '2 done' {path}/out/status.txt")
            run(f"cp -a {path} {path}.new; rm -r {path}; mv {path}.new {path}")
            self.assert_works(path, 3)
            self.doCleanups()

    def share_work(self, name, point):
        """A watch on the server and a run on a client. Returns the jobs, and what the run said."""
        path = self.hot_folder(f"/srv/share/{name}")
        self.serve(path)
        self.add_frames(path, *range(10))
        said = run(f"{AS_BHL} bhl run {point}/{name}")
        until(f"grep '10 done, 0 to do, 0 waiting, 0 failed' {path}/out/status.txt")
        self.assertEqual(run(f"find {path}/out -name '*.error.txt'"), "")
        return self.jobs_done(path), said

    def test_locks_reach_the_server_with_the_documented_options(self):
        for kind in ("cifs", "nfs"):
            point = self.mount(kind, f"/mnt/{kind}-client")
            jobs, said = self.share_work(f"locks-{kind}", point)
            self.assertEqual(jobs, sorted(f"a/{number}.jpg" for number in range(10)))
            self.assertNotIn("mount it", said)
            _, said = guest.attempt(f"timeout 60 {AS_BHL} bhl watch {point}/locks-{kind}")
            self.assertIn("already watching", said)
            self.doCleanups()

    def test_a_lease_is_named_and_fails_no_job(self):
        point = self.mount("cifs", "/mnt/leased", lambda options: options.replace("nolease,", ""))
        _, said = self.share_work("leased", point)
        self.assertIn("mount it with the option nolease", said)

    def test_other_local_locks_are_named(self):
        self.hot_folder("/srv/share/unlocked")
        for kind, more, cure in (("cifs", "nobrl", "nobrl"), ("nfs", "vers=3,nolock", "nolock")):
            point = self.mount(kind, f"/mnt/{cure}", lambda options, more=more: f"{options},{more}")
            said = run(f"{AS_BHL} bhl run {point}/unlocked")
            self.assertRegex(said, f"mount it .*without.*{cure}")

    def test_the_clock_of_a_samba_server(self):
        """A frame must be still for half an hour, and the server's clock is out by an hour."""
        write("/opt/clock_offset.so", pathlib.Path("clock_offset.so").read_bytes())
        drop_in = "/run/systemd/system/smbd.service.d/clock.conf"
        for offset in (3600, -3600):
            self.addCleanup(run, f"rm {drop_in}; systemctl daemon-reload; systemctl stop smbd")
            variables = f"LD_PRELOAD=/opt/clock_offset.so CLOCK_OFFSET={offset}"
            write(drop_in, f"[Service]\nEnvironment={variables}\n")
            run("systemctl daemon-reload; systemctl restart smbd")
            path = self.hot_folder("/srv/share/clock")
            self.add_frames(path, "old")
            run(f"find {path} -exec touch -d '45 minutes ago' {{}} +")
            self.add_frames(path, "fresh")
            seen = self.mount("cifs", "/mnt/skewed") + "/clock"
            times = run(f"stat -c %Z {seen}/in/a/fresh.jpg {path}/in/a/fresh.jpg").split()
            self.assertEqual(int(times[0]) - int(times[1]), offset)

            write("/etc/default/bhl-mnt-skewed-clock", "BHL_OPTIONS='--settle 1800 --workers 1'\n")
            self.serve(seen)
            # Frames are done in the order of their names, so the fresh one has had its turn.
            self.until_done(path, "old")
            self.assertEqual(run(f"cd {path}/out/a; echo *.jpg"), "old.jpg")
            self.doCleanups()


if __name__ == "__main__":
    unittest.main()
