"""Real Keycloak's files, from Maven, and what tests ask of its administration."""

import json
import os
import secrets
import subprocess
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import httpx

from tests.support.layer import NO_TLS
from tests.support.process import ROOT

_CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "andes"
# The quick compiler and the simple collector, since it lives for minutes and shares its cores.
JVM = "-Xmx600m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData"


def distribution(version):
    """Built for PostgreSQL, as its first start would otherwise do each time."""
    home = _CACHE / f"keycloak-{version}"
    if not home.exists():
        _CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_CACHE) as work:
            goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy"
            options = (f"-Dartifact=org.keycloak:keycloak-quarkus-dist:{version}:zip", f"-DoutputDirectory={work}")
            subprocess.run(["mvn", "--batch-mode", "--quiet", goal, *options], cwd=work, check=True, timeout=600)
            with zipfile.ZipFile(next(Path(work).glob("*.zip"))) as archive:
                archive.extractall(work)
            draft = Path(work, home.name)
            for script in draft.glob("bin/*.sh"):
                script.chmod(0o755)
            building = os.environ | {"JAVA_OPTS": JVM}
            subprocess.run([draft / "bin/kc.sh", "build", "--db=postgres"], env=building, check=True, timeout=600)
            # Another test run may have got there first.
            with suppress(OSError):
                draft.rename(home)
    return home


class Administration:
    def __init__(self, url, password):
        self._url, self.password = url, password

    def call(self, method, path, **options):
        with httpx.Client(base_url=self._url, timeout=60, verify=NO_TLS) as http:
            form = {"grant_type": "password", "client_id": "admin-cli", "username": "admin", "password": self.password}
            token = http.post("/realms/master/protocol/openid-connect/token", data=form).json()["access_token"]
            reply = http.request(
                method, f"/admin/realms{path}", headers={"Authorization": f"Bearer {token}"}, **options
            )
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def add_client(self, example, name, claims=None, **changes):
        """From one of the examples in deploy/keycloak. Returns its secret."""
        text = (ROOT / f"deploy/keycloak/{example}.json").read_text()
        content = json.loads(text.replace(f'{json.loads(text)["clients"][0]["clientId"]}"', f'{name}"'))
        content["clients"][0] |= {"secret": (secret := secrets.token_hex(16)), **changes}
        content["users"][0].setdefault("attributes", {}).update(claims or {})
        self.call("POST", "/andes/partialImport", json=content)
        return secret

    def add_staff(self, name, *roles):
        """Returns the person's password."""
        password = {"type": "password", "value": secrets.token_hex(16), "temporary": False}
        person = {"username": name, "enabled": True, "realmRoles": roles, "credentials": [password]}
        self.call("POST", "/andes/partialImport", json={"users": [person]})
        return password["value"]
