"""The group resolvers: the account database, and a real LDAP server."""

import grp
import os
import pwd
import signal

import pytest

from kit.cluster import queues
from kit.directory import BASE, Directory
from kit.objects import user
from kit.process import eventually

PEOPLE = {
    "ann": [
        f"memberOf: cn=ops,ou=groups,{BASE}",
        f"memberOf: CN=Data\\, Europe,ou=groups,{BASE}",
        f"memberOf: ou=not-a-group,{BASE}",
        "memberOf: not a name at all",
        f"team: cn=blue,{BASE}",
    ],
    "bob": [],
    "auth0|42": [f"memberOf: cn=0f8fad5b,{BASE}"],
    # As a DN spells it: the name is CORP\zoë+ci.
    r"CORP\\zo\C3\AB\+ci": [rf"memberOf: cn=\C3\89quipe (R&D),{BASE}"],
}
ANN = ["ann", "ops", "Data, Europe"]


@pytest.fixture(autouse=True)
def room(cluster):
    cluster.add_node("n1", "64")


@pytest.fixture
def directory(plane, tmp_path):
    started = Directory(tmp_path, plane.folder / "tls", PEOPLE)
    yield started
    started.server.kill()


def start_with_ldap(cluster, directory, root="submitacl: '*'", **settings):
    file = queues("[{name: default}]", "usergroupresolver: {type: ldap}", root)
    cluster.start(file, flags=f"--ldap-settings {directory.settings(**settings)}")


def groups_of(cluster, name, app="app"):
    """The groups of a new application of that user, or why it was rejected."""
    cluster.submit(app, app, annotations=user(name))
    if cluster.placed(app):
        return cluster.app(app)["groups"]
    return next(found["rejectedMessage"] for found in cluster.apps("rejected") if found["applicationID"] == app)


def test_os_gives_the_primary_group_first_and_refuses_a_stranger(cluster):
    me = pwd.getpwuid(os.getuid())
    others = [gid for gid in os.getgrouplist(me.pw_name, me.pw_gid) if gid != me.pw_gid]
    cluster.start(queues("[{name: default}]", "usergroupresolver: {type: os}"))
    assert groups_of(cluster, me.pw_name) == [grp.getgrgid(gid).gr_name for gid in [me.pw_gid, *others]]
    assert "no such user" in groups_of(cluster, "no-such-account", "stranger")
    assert "no such user" in groups_of(cluster, me.pw_name + "\0x", "truncated")


def test_ldap_groups_open_a_queue(cluster, directory):
    start_with_ldap(cluster, directory, "submitacl: ' ops'")
    assert groups_of(cluster, "ann") == ANN
    cluster.node_of("app")
    assert "no placement rule matched" in groups_of(cluster, "bob", "refused")


def test_a_name_stays_text_in_the_filter_and_no_entry_is_no_error(cluster, directory):
    start_with_ldap(cluster, directory)
    for index, name in enumerate(["a*", "x)(uid=ann", "unlisted"]):
        assert groups_of(cluster, name, f"app{index}") == [name]


def test_any_name_is_looked_up_and_its_groups_open_a_queue(cluster, directory):
    start_with_ldap(cluster, directory, """submitacl: ' 0f8fad5b,"Équipe (R&D)","Data, Europe"'""")
    for index, groups in enumerate([["auth0|42", "0f8fad5b"], ["CORP\\zoë+ci", "Équipe (R&D)"], ANN]):
        assert groups_of(cluster, groups[0], f"app{index}") == groups


def test_the_membership_attribute_can_be_another(cluster, directory):
    start_with_ldap(cluster, directory, GroupAttr="team")
    assert groups_of(cluster, "ann") == ["ann", "blue"]


def test_a_wrong_password_is_named(cluster, directory):
    start_with_ldap(cluster, directory, BindPassword="wrong")
    assert "the LDAP bind failed: Invalid credentials" in groups_of(cluster, "ann")


@pytest.mark.parametrize("trust", ["authority", "insecure", "none"])
def test_ldaps_checks_the_certificate(cluster, directory, monkeypatch, trust):
    if trust == "authority":
        monkeypatch.setenv("LDAPTLS_CACERT", str(cluster.plane.folder / "tls.crt"))
    start_with_ldap(cluster, directory, Port=directory.secure_port, SSL="true", Insecure=trust == "insecure")
    groups = groups_of(cluster, "ann")
    assert "the LDAP connection failed" in groups if trust == "none" else groups == ANN


def test_a_frozen_directory_delays_only_those_who_need_it(cluster, directory):
    start_with_ldap(cluster, directory)
    directory.server.signal(signal.SIGSTOP)
    cluster.submit("patient", "patient", annotations=user("ann"))
    cluster.submit("independent", "independent", annotations=user("bob", "dev"))
    cluster.node_of("independent")
    assert cluster.bound() == ["independent"]
    assert cluster.apps("rejected") == []
    directory.server.signal(signal.SIGCONT)
    cluster.node_of("patient")


def test_a_lookup_that_times_out_rejects_but_a_running_pod_is_counted(cluster, directory):
    start_with_ldap(cluster, directory)
    directory.server.signal(signal.SIGSTOP)
    cluster.submit("running", "running", annotations=user("bob"), nodeName="n1")
    assert "could not be looked up" in groups_of(cluster, "ann")
    assert eventually(lambda: cluster.app("running"), "the running pod is counted")["groups"] == ["nogroup"]


def test_bad_settings_stop_the_start_and_are_all_named(cluster, directory):
    with pytest.raises(AssertionError, match=r"(?s)exited with 1.*Port is not valid.*cannot read \S+BaseDN.*Filter"):
        start_with_ldap(cluster, directory, Port=70000, BaseDN=None, Filter="(uid=%s")
