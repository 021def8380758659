"""Machines that can be unplugged. Each is a Linux network namespace, and none of them has a way out.

They share one bridge, and all have loopback addresses. So a server that listens on 127.0.0.1, where the run itself
is, can be reached from each of them.
"""

import ctypes
import os
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

# os.unshare and os.setns came in Python 3.12.
_LIBC = ctypes.CDLL(None, use_errno=True)
_CLONE_NEWNET = 0x40000000
SUBNET = "127.0.0.0/24"


def is_possible():
    """Even root may not make a namespace in most containers."""
    with suppress(OSError, AttributeError), _visiting(None):
        return True
    return False


@contextmanager
def isolated():
    """Moves this thread into a network of its own, with all that it starts. It needs root."""
    with _visiting(None):
        _ip("link add bridge address 02:00:00:00:00:01 type bridge")
        _set_up("bridge", "127.0.0.1")
        yield


class Machine:
    def __init__(self, number):
        self.address, self._cable, self._namespace = f"127.0.0.{number}", f"cable{number}", None
        self.replace()

    def entered(self):
        """A process that is started in this block runs on the machine."""
        return _visiting(self._namespace)

    def unplug(self):
        """Packets are dropped both ways, and nobody is told."""
        _ip(f"link set {self._cable} nomaster")

    def plug_in(self):
        _ip(f"link set {self._cable} master bridge up")

    def replace(self):
        """A new machine takes its address, and knows nothing of the old one's connections."""
        self.close()
        with _visiting(None):
            self._namespace = _own_namespace()
        hardware = f"02:00:00:00:01:{self.address.rpartition('.')[2]:0>2}"
        there = f"/proc/{os.getpid()}/fd/{self._namespace}"
        _ip(f"link add {self._cable} type veth peer name eth0 address {hardware} netns {there}")
        with self.entered():
            _set_up("eth0", self.address)
        self.plug_in()

    def take(self, address, others):
        """Takes over a floating address. The other machines, and the run's own, forget who had it."""
        with self.entered():
            _ip(f"address add {address}/32 dev eth0")
        _ip(f"neighbour flush to {address}")
        for machine in others:
            with machine.entered():
                _ip(f"neighbour flush to {address}")

    def close(self):
        if self._namespace is not None:
            _ip(f"link delete {self._cable}")
            os.close(self._namespace)
            self._namespace = None


def _set_up(device, address):
    # Linux keeps all of 127.0.0.0/8 within a machine, unless it is told otherwise.
    Path(f"/proc/sys/net/ipv4/conf/{device}/route_localnet").write_text("1")
    _ip("link set lo up", "address flush dev lo", f"address add {address}/24 dev {device}", f"link set {device} up")


def _ip(*commands):
    subprocess.run(["ip", "-batch", "-"], input="\n".join(commands) + "\n", text=True, check=True)


@contextmanager
def _visiting(namespace):
    """None stands for a new one."""
    home = _own_namespace()
    try:
        _check(_LIBC.unshare(_CLONE_NEWNET) if namespace is None else _LIBC.setns(namespace, _CLONE_NEWNET))
        try:
            yield
        finally:
            _check(_LIBC.setns(home, _CLONE_NEWNET))
    finally:
        os.close(home)


def _own_namespace():
    return os.open("/proc/thread-self/ns/net", os.O_RDONLY)


def _check(result):
    if result:
        raise OSError(ctypes.get_errno(), "A chaos run needs root on Linux, to make network namespaces")
