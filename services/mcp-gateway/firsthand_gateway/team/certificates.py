"""Makes and checks the certificate of a team's port, and decides whether a member trusts it."""

import hashlib
import ipaddress
import socket
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID

from firsthand import config
from firsthand import home as homes
from firsthand.errors import BadInput, Refused, Unavailable
from firsthand.files import write_atomically
from firsthand.membership import Card
from firsthand_gateway.team.addresses import split

NAME = "firsthand-team"
# Members pin it, so its end would lock them all out at once.
LIFE = timedelta(days=20 * 365)
CONNECT_SECONDS = 10.0


def files(home: Path) -> tuple[Path, Path]:
    """The certificate and its key."""
    given = config.team(home)
    return home / (given.cert or "keys/team-port.crt"), home / (given.key or "keys/team-port.key")


def make(home: Path, address: str) -> None:
    """A self-signed one, unless there is one already."""
    cert, key_file = files(home)
    if cert.exists() and key_file.exists():
        return
    host, names = split(address)[0], [x509.DNSName(NAME)]
    try:
        alternative: x509.GeneralName = x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        alternative = x509.DNSName(host.encode("idna").decode())
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, NAME)])
    made = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + LIFE)
        .add_extension(x509.SubjectAlternativeName([*names, alternative]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    homes.folder(home, "keys")
    write_atomically(key_file, secret)
    write_atomically(cert, made.public_bytes(pem))


def check(cert: Path, key: Path) -> datetime:
    """Returns when it expires."""
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, password="")
        end = _first(cert.read_bytes()).not_valid_after_utc
    except (OSError, ValueError) as error:
        raise BadInput(
            f"{cert} and {key} are not a certificate and its key ({error}).",
            "Give both in PEM, and the key without a password.",
            reason="BAD_CERTIFICATE",
        ) from error
    if end < datetime.now(UTC):
        raise BadInput(f"{cert} expired on {end:%Y-%m-%d}.", "Renew it.", reason="BAD_CERTIFICATE")
    return end


def fingerprint(pem: bytes) -> str:
    return _first(pem).fingerprint(hashes.SHA256()).hex()


def name_in(pem: bytes) -> str:
    """A name that the certificate is good for."""
    cert = _first(pem)
    names = [str(it.value) for it in cert.subject.get_attributes_for_oid(NameOID.COMMON_NAME)]
    with suppress(x509.ExtensionNotFound):
        others = cert.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        addresses = (ip.exploded for ip in others.get_values_for_type(x509.IPAddress))
        names = [*others.get_values_for_type(x509.DNSName), *addresses, *names]
    return next(iter(names), NAME).replace("*", "team")


def card_for(address: str, pin: str) -> Card:
    """Looks at the server, and sends it nothing.

    A certificate that this machine's authorities vouch for is not pinned, so it can be renewed.
    """
    shown = _look_at(address)
    if pin and hashlib.sha256(shown).hexdigest() != pin:
        raise Refused(
            f"{address} shows another certificate than the invitation pins, so nothing was sent.",
            "If the server's certificate has changed, ask for a new invitation.",
            reason="WRONG_CERTIFICATE",
        )
    vouched = Card(address, split(address)[0])
    with suppress(OSError):
        if roots := ssl.get_default_verify_paths().cafile:
            _shown(address, ssl.create_default_context(cafile=roots))
            return vouched
    if not pin:
        raise Refused(
            f"Nothing on this machine vouches for the certificate of {address}.",
            "Ask for an invitation that was made on the server, which pins it.",
            reason="WRONG_CERTIFICATE",
        )
    pem = ssl.DER_cert_to_PEM_cert(shown)
    return Card(address, name_in(pem.encode()), pem)


def check_server(card: Card) -> None:
    """Says why a call fails, which gRPC reports only as a server that is out of reach."""
    shown = _look_at(card.address)
    if card.pinned and shown != ssl.PEM_cert_to_DER_cert(card.pinned):
        raise Refused(
            f"{card.address} shows another certificate than the one that this machine pinned.",
            "If an admin has replaced it, ask for a new invitation and run `firsthand join`.",
            reason="WRONG_CERTIFICATE",
        )


def _look_at(address: str) -> bytes:
    unchecked = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    unchecked.check_hostname, unchecked.verify_mode = False, ssl.CERT_NONE
    try:
        return _shown(address, unchecked)
    except OSError as error:
        raise Unavailable(
            f"Cannot reach the team at {address}: {error.strerror or error}.",
            "Check the network, and `firsthand doctor` on the server; then try again.",
            reason="MEMORY_UNREACHABLE",
        ) from error


def _first(pem: bytes) -> x509.Certificate:
    return x509.load_pem_x509_certificates(pem)[0]


def _shown(address: str, settings: ssl.SSLContext) -> bytes:
    host, port = split(address)
    settings.set_alpn_protocols(["h2"])
    with (
        socket.create_connection((host, port), CONNECT_SECONDS) as plain,
        settings.wrap_socket(plain, server_hostname=host) as secure,
    ):
        return secure.getpeercert(binary_form=True) or b""
