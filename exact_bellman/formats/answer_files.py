"""Files of answers, checked against a model that is kept elsewhere."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..claims import Checker, Report
from ..claims.checking import CLAIM_KEYS
from ..errors import BellmanError, InputError, line_of, located
from ..model import MDP, Displayed
from ..model.keys import known_keys
from ..progress import report
from .documents import parse_document
from .files import FilePath, read_text
from .tables import read_table
from .worksheets import read_worksheet


@dataclass(frozen=True, repr=False)
class Marks(Displayed):
    """For each file, its report, or the reason why it has none."""

    files: tuple[tuple[str, Report | BellmanError], ...]
    options: Mapping[str, Any] = field(hash=False)  # that were given for all the files

    @property
    def ok(self) -> bool:
        return all(isinstance(result, Report) and result.ok for _, result in self.files)


def load_claims(path: FilePath, model: MDP, **options: Any) -> list[Any]:
    """The claims in a YAML or JSON file or a table. `options` fill in what a claim leaves out."""
    options = known_keys(options, CLAIM_KEYS, "options")
    if "quantity" in options:
        options["quantity"] = str(options["quantity"]).lower()
    suffix = Path(path).suffix.lower()
    with located(file=str(path)):
        if suffix in (".xlsx", ".xls", ".ods", ".numbers"):
            raise InputError("a spreadsheet must be saved as CSV first")
        text = read_text(path)
        if suffix in (".yaml", ".yml", ".json"):
            return with_defaults(_claims_in(parse_document(text), model), options)
        return with_defaults(read_table(text, model, options), options)


def with_defaults(claims: Iterable[Any], options: Mapping[str, Any]) -> list[Any]:
    """Each claim, with the options that it does not set itself."""
    filled = []
    for number, claim in enumerate(claims, start=1):
        with located(f"claim {number}"):
            filled.append(written := known_keys(claim, CLAIM_KEYS, "a claim"))
        written.update({k: x for k, x in options.items() if x is not None and k not in written})
    return filled


def mark(model: MDP, paths: Iterable[FilePath], **options: Any) -> Marks:
    """Check many files. The model is solved once, and an unreadable file stops no other."""
    checker = Checker(model)
    return marks_of(paths, lambda path: checker.check(load_claims(path, model, **options)), options)


def marks_of(paths: Iterable[Any], check: Any, options: Mapping[str, Any]) -> Marks:
    results: list[tuple[str, Report | BellmanError]] = []
    for path in paths:
        report(f"checking file {len(results) + 1}")
        try:
            with located(file=str(path)):
                results.append((str(path), check(path)))
        except BellmanError as error:
            results.append((str(path), error))
    return Marks(tuple(results), options)


def _claims_in(document: Any, model: MDP) -> list[Any]:
    """A list of claims, one claim, values alone, or a copy of the worksheet with claims in it."""
    if document is None:
        raise InputError("the file is empty")
    if not isinstance(document, Mapping):
        is_claims = isinstance(document, list) and any(isinstance(x, Mapping) for x in document)
        return document if is_claims else [{"values": document}]
    keys = {str(key).lower() for key in document}
    if "claims" not in keys:
        return [document if "values" in keys else {"values": document}]
    if keys & {"transitions", "p", "grid"}:
        sheet = read_worksheet(document)
        if sheet.model != model:
            raise InputError("this worksheet has a different model; keep only its claims")
        return sheet.claims
    claims = known_keys(document, ("claims", "title", "source", "format"), "a file").get(
        "claims", []
    )
    if isinstance(claims, str):
        raise InputError("claims must be a list", line=line_of(document))
    return [claims] if isinstance(claims, Mapping) else list(claims)
