"""A client may trust the server's own certificate, though an authority issued it."""

import subprocess

import pytest
import scevd

from tests.support.remote import RemoteDaemon, make_certificate


def issue(folder, name, authority, authority_key):
    cert, key = folder / f"{name}.pem", folder / f"{name}.key"
    command = ["openssl", "req", "-x509", "-nodes", "-days", "2", "-subj", f"/CN={name}"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-CA", authority, "-CAkey", authority_key]
    subprocess.run([*command, "-out", cert, "-keyout", key], check=True, capture_output=True)
    return cert, key


def test_it_is_trusted_and_its_sibling_is_not(scev, tmp_path):
    authority = make_certificate(tmp_path)
    (own, key), (sibling, _) = (issue(tmp_path, name, *authority) for name in ("own", "sibling"))
    with RemoteDaemon(tmp_path, "--tls-cert", own, "--tls-key", key) as daemon:
        server = ["status", "--server", daemon.address, "--token-file", daemon.token_file]
        assert scev(*server, "--ca-file", own).returncode == 0
        assert "is not trusted" in scev(*server, "--ca-file", sibling).stderr
        scevd.connect(daemon.address, token=daemon.token, ca_file=own).close()
        with pytest.raises(scevd.CertificateError):
            scevd.connect(daemon.address, token=daemon.token, ca_file=sibling)
