"""exact-bellman certify, and exact-bellman verify"""

import json
from pathlib import Path

import click

from .. import certificates
from ..certificates import checking
from ..errors import InputError
from ..formats.files import write_whole
from ..render.writer import printable
from .options import file_argument, gamma_option, json_option, opened, policy_option, set_option
from .status import clear_status


@click.command()
@file_argument
@click.option("-o", "--output", metavar="CERT", help="Write the certificate here.")
@click.option("--lean", metavar="OUT", help="Write a Lean 4 file that proves the answer.")
@policy_option
@gamma_option
@set_option
@json_option
def certify(
    file: str,
    output: str | None,
    lean: str | None,
    policy: str | None,
    gamma: str | None,
    settings: tuple[str, ...],
    as_json: bool,
) -> None:
    """Write a proof of v*, or of a policy's value, that anyone can check."""
    writers = [(output, certificates.certificate_text), (lean, certificates.lean_source)]
    paths = [path for path, _ in writers if path]
    if not paths:
        raise InputError("say where to write: -o CERT for a certificate, --lean OUT for Lean")
    read = [file] if Path(file).is_file() else []
    if len({Path(path).resolve() for path in read + paths}) < len(read + paths):
        raise InputError("the worksheet, the certificate and the Lean file need different paths")
    with opened(file, settings) as sheet:
        certificate = certificates.certify(sheet.model, policy, gamma=gamma)
        contents = {path: write(certificate) for path, write in writers if path}
    for path, content in contents.items():
        write_whole(path, content)
    report = {"v": certificate["v"], "written": paths}
    _show(json.dumps(report) if as_json else "\n".join(f"wrote {path}" for path in paths))


@click.command()
@click.argument("cert")
@click.argument("file", required=False)
@gamma_option
@set_option
@json_option
def verify(
    cert: str, file: str | None, gamma: str | None, settings: tuple[str, ...], as_json: bool
) -> None:
    """Check a certificate, and that it is about the model of FILE if one is given."""
    model = None
    if file is not None:
        with opened(file, settings) as sheet:
            model = sheet.model if gamma is None else sheet.model.with_gamma(gamma)
    elif gamma is not None or settings:
        raise InputError("--gamma and --set apply to a worksheet; name one after the certificate")
    try:
        ok, message = True, checking.verify(cert, model)
    except certificates.CertificateError as error:
        ok, message = False, f"Rejected: {error.message}"
    _show(json.dumps({"ok": ok, "message": message}) if as_json else message)
    raise SystemExit(0 if ok else 1)


def _show(message: str) -> None:
    clear_status()
    click.echo("\n".join(map(printable, message.split("\n"))))
