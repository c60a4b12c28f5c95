"""Invitations, tokens, certificates and rate limits."""

import json
import shutil
import subprocess
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import timedelta

import pytest

from firsthand import home as homes
from firsthand.errors import BadInput, Denied, Exhausted, Refused, Unauthenticated, Unavailable
from firsthand.messages.common import Role
from firsthand.messages.team import (
    GetMembershipRequest,
    InviteRequest,
    JoinRequest,
    MembershipService,
    ReadAuditRequest,
    RotateTokenRequest,
    TeamService,
)
from firsthand.rpc import context
from firsthand.rpc.connection import Peer
from firsthand_gateway.team import addresses, certificates, rates
from tests.team.fixture import serving


def invite(team, name, **fields):
    request = InviteRequest(name=name, role=Role.WRITER, **fields)
    return team.owner.call(TeamService.add_member, request).secret


def join(team, secret):
    return team.holder("").call(TeamService.join, JoinRequest(secret=secret, machine="laptop"))


def test_an_invitation_works_once_and_expires(team):
    team.found()
    first, late = invite(team, "bob"), invite(team, "cyd", valid_seconds=60)
    with pytest.raises(Unauthenticated):
        team.holder(first).get_membership()
    token = join(team, first).secret
    assert team.holder(token).get_membership().machines == ("laptop",)
    team.owner.now += timedelta(seconds=60)
    for secret, cause in ((first, "been used"), (late, "expired"), (token, "not one that")):
        with pytest.raises(Unauthenticated, match=cause):
            join(team, secret)
    stored = b"".join(path.read_bytes() for path in team.home.rglob("*") if path.is_file())
    assert not [secret for secret in (first, late, token) if secret[4:].encode() in stored]


def test_a_pasted_token_or_invitation_is_not_stored(team):
    team.found()
    bob = team.add("bob")
    word = addresses.Invitation(team.card.address, "ab" * 32, invite(team, "cyd")).text()
    bob.remember(f"Run firsthand join {word} or use {bob.token} there.")
    assert bob.texts() == {"Run firsthand join [REDACTED] or use [REDACTED] there."}


def test_a_rotated_revoked_or_removed_token_stops_working(team):
    team.found()
    old = team.add("bob")
    new = team.holder(old.call(TeamService.rotate_token, RotateTokenRequest()).secret)
    team.owner.now += timedelta(seconds=11)
    team.seconds += 2
    assert new.get_membership().name == "bob"
    team.change(TeamService.revoke, "bob")
    again = team.further("bob")
    assert again.get_membership().name == "bob"
    team.change(TeamService.remove_member, "bob")
    for holder in (old, new, again):
        with pytest.raises(Unauthenticated, match="no longer works"):
            holder.get_membership()


def test_a_new_role_holds_for_a_token_that_is_in_use(team):
    team.found()
    bob = team.add("bob")
    bob.remember("Builds need a clean tree.")
    team.change(TeamService.grant, "bob", role=Role.READER)
    with pytest.raises(Denied, match="needs the role writer"):
        bob.remember("Builds need nothing.")
    with pytest.raises(Refused, match="owner"):
        team.change(TeamService.remove_member, "ann")
    log = team.owner.call(TeamService.read_audit, ReadAuditRequest(member="bob")).entries
    assert [each.action for each in log] == ["refused", "remember"]


def test_the_port_believes_no_header_that_names_a_member(team, monkeypatch):
    team.found()
    claim = (context.PRINCIPAL_HEADER, json.dumps(["ann", "admin", "", ""]).encode())
    bob, nobody = team.add("bob"), team.holder("")
    for peer in (bob.peer, nobody.peer):
        monkeypatch.setattr(peer, "_headers", lambda card, own=peer._headers: (*own(card), claim))
    assert bob.get_membership().name == "bob"
    with pytest.raises(Unauthenticated):
        nobody.get_membership()


def test_failures_and_each_members_requests_are_limited(home):
    with serving(home, "requests_per_minute = 6\nfailures_per_minute = 3") as team:
        team.found()
        bob, cyd, secret = team.add("bob"), team.add("cyd"), invite(team, "dee")
        cyd.get_membership()
        for _ in range(6):
            bob.get_membership()
        with pytest.raises(Exhausted, match=r"requests by bob.* in 10 s"):
            bob.get_membership()
        for _ in range(3):
            with pytest.raises(Unauthenticated):
                join(team, "fhi_guess")
        for attempt in (team.holder("fht_guess").get_membership, lambda: join(team, secret)):
            with pytest.raises(Exhausted, match="failed attempts"):
                attempt()
        assert cyd.get_membership().name == "cyd"
        team.seconds += 20
        assert bob.get_membership().name == "bob"
        assert join(team, secret).member == "dee"


def test_one_caller_cannot_hold_every_thread():
    crowd = rates.Crowd()
    with ExitStack() as stack:
        for _ in range(rates.AT_ONCE):
            stack.enter_context(crowd.place("bob"))
        stack.enter_context(crowd.place("cyd"))
        with pytest.raises(Exhausted):
            stack.enter_context(crowd.place("bob"))
    with crowd.place("bob"):
        pass


def asks(team, card, token):
    with closing(Peer(team.home, homes.AUTHORITY, card=replace(card, token=token))) as peer:
        return peer.call(MembershipService.get_membership, GetMembershipRequest()).name


def test_only_the_pinned_certificate_is_trusted(team, tmp_path):
    team.found()
    token, address = team.add("bob").token, team.card.address
    pin = certificates.fingerprint(team.card.pinned.encode())
    assert asks(team, certificates.card_for(address, pin), token) == "bob"
    certificates.make(tmp_path, address)
    other = certificates.files(tmp_path)[0].read_text()
    for wrong in (certificates.fingerprint(other.encode()), ""):
        with pytest.raises(Refused) as refusal:
            certificates.card_for(address, wrong)
        assert refusal.value.reason == "WRONG_CERTIFICATE"
    with pytest.raises(Unavailable):
        asks(team, replace(team.card, pinned=other), token)
    with pytest.raises(Refused, match="another certificate"):
        certificates.check_server(replace(team.card, pinned=other))
    with pytest.raises(BadInput, match="not a certificate and its key"):
        certificates.check(certificates.files(tmp_path)[0], certificates.files(team.home)[1])


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_given_certificate_is_pinned_unless_this_machine_trusts_its_issuer(home, monkeypatch):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    for words in (
        "-subj /CN=issuer -out ca.crt -keyout ca.key -addext keyUsage=keyCertSign",
        "-subj /CN=memory -out own.crt -keyout own.key -CA ca.crt -CAkey ca.key"
        " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ):
        subprocess.run(f"{make} {words}".split(), cwd=home, check=True, capture_output=True)
    with serving(home, 'cert = "own.crt"\nkey = "own.key"') as team:
        team.found()
        token, pin = team.add("bob").token, certificates.fingerprint(team.card.pinned.encode())
        card = certificates.card_for(team.card.address, pin)
        assert card.pinned
        assert asks(team, card, token) == "bob"
        monkeypatch.setenv("SSL_CERT_FILE", str(home / "ca.crt"))
        card = certificates.card_for(team.card.address, pin)
        assert not card.pinned
        assert asks(team, card, token) == "bob"


def test_an_invitation_survives_mail_and_a_damaged_one_is_refused():
    whole = addresses.Invitation("[::1]:7443", "ab" * 32, "fhi_" + "cd" * 32)
    text = whole.text()
    assert addresses.invitation(f" {text[:70]}\r\n{text[70:]}\n") == whole
    for damaged in ("", "fhi_", text[:-9], text[4:], "fhi_e30", "fhi_WzEsMiwzXQ", "fhi_é"):
        with pytest.raises(BadInput, match="not an invitation"):
            addresses.invitation(damaged)


@pytest.mark.parametrize(
    "address", ["7443", "host", ":7443", "host:0", "a:70000", "::1:7", "a/b:1"]
)
def test_an_address_needs_a_host_and_a_port(address):
    with pytest.raises(BadInput, match="not a host and a port"):
        addresses.split(address)
