"""Read what one command is given from the disk, and store it once it is found usable."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from course.classroom.folder.request import Inputs
from course.classroom.folder.store import FACTS, Store
from course.classroom.grading import Given, Intake, take_in
from course.classroom.imports.ledger import GivenExport
from course.classroom.results.adjustments import Adjustment, read_adjustments
from course.classroom.results.facts import Download, Facts
from course.lms.download import File, Files, checksum
from course.lms.gradebook import read_gradebook
from course.lms.listing import Listing, list_path, open_download
from dealer.faults import InputError
from dealer.lab.settings import Lab


class Received(NamedTuple):
    given: Given
    intake: Intake
    warnings: list[str]
    """About the file of adjustments."""


def receive(inputs: Inputs) -> Received:
    """Raise InputError, and store nothing, if any of it cannot be used."""
    request = inputs.request
    store = inputs.store
    listings: list[Listing] = []

    def files_at(path: Path) -> Files:
        listings.append(list_path(path))
        return listings[-1].files

    def read(file: File) -> bytes:
        holder = next((each for each in listings if each.holds(file)), None)
        return holder.read(file) if holder else store.content_of(file)

    with ExitStack() as stack:
        download = None
        if request.path:
            listing = stack.enter_context(open_download(request.path, request.out))
            listings.append(listing)
            download = Download(
                name=request.path.resolve().name,
                files=listing.files,
                is_zip=not request.path.is_dir(),
                saved_at=listing.saved_at,
            )
        with _saying_that_nothing_is_added(download, store):
            adjustments: list[Adjustment] = []
            warnings: list[str] = []
            if file := inputs.files.get("adjust"):
                adjustments, warnings = read_adjustments(file.content, file.path, files_at)
            given = Given(
                download=download,
                export=_given_export(inputs),
                lab=inputs.lab,
                adjustments=adjustments,
                replies=request.replies,
            )
            intake = take_in(store.facts(), given, read)
            assignment = _assignment(inputs, given, intake.facts)
        inputs.remember(assignment)
        for each in listings:
            store.keep(each)
        store.save(FACTS, intake.facts)
    return Received(given, intake, warnings)


@contextmanager
def _saying_that_nothing_is_added(download: Download | None, store: Store) -> Iterator[None]:
    """Keep staff from thinking that a folder with results has taken a download in."""
    try:
        yield
    except InputError as error:
        if download and store.read(FACTS):
            raise InputError(
                f"{error.cause}\n{download.name} was not added to the folder."
            ) from None
        raise


def _given_export(inputs: Inputs) -> GivenExport | None:
    if not (file := inputs.files.get("gradebook")):
        return None
    named = inputs.options.assignment
    book = read_gradebook(
        file.content, file.path.name, named or inputs.lab.title, insist=bool(named)
    )
    column = book.column._replace(maximum=book.column.maximum or inputs.options.out_of)
    return GivenExport(
        book=replace(book, column=column),
        checksum=checksum(file.content),
        saved_at=file.saved_at,
        is_remembered=not inputs.request.options.gradebook,
        is_called_current=inputs.request.export_is_current,
    )


def _assignment(inputs: Inputs, given: Given, facts: Facts) -> str | None:
    """Settle the column's name, which the next export cannot do alone once it holds grades."""
    book = given.export.book if given.export else None
    if inputs.options.assignment or not (book and book.column.is_named_by_the_lms):
        return inputs.options.assignment
    own = [inputs.lab.title] if inputs.lab.title != Lab.title else []
    book.check_column([*own, *facts.downloads[0].reading.titles])
    return book.column.title
