"""A real OpenLDAP server on loopback."""

import socket
import subprocess
from pathlib import Path

from .control_plane import program
from .process import Process, eventually, free_port

BASE = "dc=example,dc=test"
READER = f"cn=reader,{BASE}"
PASSWORD = "not a secret"
# Membership as plain attributes, which needs no overlay.
CONFIG = """
include {schema}/core.schema
attributetype ( 1.3.6.1.4.1.32473.1 NAME 'memberOf' SYNTAX 1.3.6.1.4.1.1466.115.121.1.15 )
attributetype ( 1.3.6.1.4.1.32473.2 NAME 'team' SYNTAX 1.3.6.1.4.1.1466.115.121.1.15 )
TLSCertificateFile {tls}.crt
TLSCertificateKeyFile {tls}.key
database ldif
directory {folder}
suffix "{base}"
rootdn "{reader}"
rootpw "{password}"
"""


class Directory:
    def __init__(self, folder: Path, tls: Path, people: dict[str, list[str]]) -> None:
        """`people` maps a user to the further lines of their entry. `tls` is the stem of a certificate and its key."""
        self.folder = folder
        self.port, self.secure_port = free_port(), free_port()
        slapd = Path(program("slapd")).resolve()
        config = folder / "slapd.conf"
        schema = slapd.parents[2] / "etc/ldap/schema"
        config.write_text(
            CONFIG.format(schema=schema, tls=tls, folder=folder, base=BASE, reader=READER, password=PASSWORD)
        )
        entries = [f"dn: {BASE}\nobjectClass: organization\nobjectClass: dcObject\no: example\n"]
        for name, lines in people.items():
            head = [f"dn: uid={name},{BASE}", "objectClass: person", "objectClass: extensibleObject", "cn: x", "sn: x"]
            entries.append("\n".join([*head, *lines, ""]))
        # The package may be merely unpacked, with a library of its own.
        env = {"LD_LIBRARY_PATH": ":".join(str(found.parent) for found in slapd.parents[1].glob("lib/*/libslapi*"))}
        subprocess.run([slapd, "-T", "add", "-f", config], input="\n".join(entries), text=True, check=True, env=env)
        urls = f"ldap://127.0.0.1:{self.port} ldaps://127.0.0.1:{self.secure_port}"
        self.server = Process([str(slapd), "-f", str(config), "-h", urls, "-d", "0"], folder / "slapd.log", env)
        eventually(self._listening, "slapd listens")

    def _listening(self) -> bool:
        self.server.assert_alive()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.secure_port)) == 0

    def settings(self, **changes: object) -> Path:
        """Writes the folder that a mounted Secret would be. A value of None leaves its file out."""
        folder = self.folder / "secret"
        folder.mkdir()
        values = {
            "Host": "127.0.0.1",
            "Port": self.port,
            "BaseDN": BASE,
            "BindUser": READER,
            "BindPassword": PASSWORD,
            "Filter": "(&(objectClass=person)(uid=%s))",
            "GroupAttr": "memberOf",
            "ReturnAttr": "memberOf",
            **changes,
        }
        for key, value in values.items():
            if value is not None:
                (folder / key).write_text(f"{value}\r\n")
        return folder
