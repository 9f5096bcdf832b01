"""Runs commands as root in the guest that scripts/test-service has booted, through QEMU's agent."""

import base64
import json
import socket
import time

# Emulation on a busy machine is very slow, and nothing here is a test of speed.
PATIENCE_SECONDS = 600


def request(name, seconds=PATIENCE_SECONDS, **arguments):
    with socket.socket(socket.AF_UNIX) as agent, agent.makefile("rb") as replies:
        agent.settimeout(seconds)
        agent.connect("agent.socket")
        # The agent also answers what was asked before it started, so each request has a number.
        number = time.monotonic_ns()
        message = {"execute": name, "arguments": arguments, "id": number}
        agent.sendall(json.dumps(message).encode() + b"\n")
        while (reply := json.loads(replies.readline())).get("id") != number:
            pass
    assert "return" in reply, reply
    return reply["return"]


def start(script, data=b""):
    return request(
        "guest-exec",
        path="/bin/bash",
        arg=["-euo", "pipefail", "-c", "exec 2>&1\n" + script],
        env=["PATH=/usr/sbin:/usr/bin:/sbin:/bin", "LANG=C.UTF-8"],
        **{"capture-output": True, "input-data": base64.b64encode(data or b"\n").decode()},
    )["pid"]


def attempt(script, data=b""):
    """Returns the script's exit status, and what it printed."""
    pid = start(script, data)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (state := request("guest-exec-status", pid=pid))["exited"]:
        assert time.monotonic() < deadline, f"this never ended: {script}"
        time.sleep(0.3)
    printed = base64.b64decode(state.get("out-data", "")).decode(errors="replace")
    return state.get("exitcode", -1), printed


def run(script, data=b""):
    status, printed = attempt(script, data)
    assert status == 0, f"{script}\nended with status {status}:\n{printed}"
    return printed.strip()


def until(script):
    deadline = time.monotonic() + PATIENCE_SECONDS / 2
    while attempt(script)[0]:
        if time.monotonic() > deadline:
            raise AssertionError(f"this never held: {script}\n{run('journalctl -n 40')}")
        time.sleep(2)


def boot_id():
    """Waits until the guest answers."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            request("guest-ping", seconds=5)
            return run("cat /proc/sys/kernel/random/boot_id")
        except TimeoutError:
            assert time.monotonic() < deadline, "the guest does not answer; see console.log"


def cut_power(when):
    """Resets the guest as soon as the script `when` ends, and waits until it has booted."""
    before = boot_id()
    start(f"{when}\necho b >/proc/sysrq-trigger")
    deadline = time.monotonic() + PATIENCE_SECONDS
    try:
        while time.monotonic() < deadline:
            request("guest-ping", seconds=20)
            time.sleep(1)
    except TimeoutError:
        pass
    assert boot_id() != before, "the guest was not reset"
