"""Upgrade a folder. All its work becomes its first download.

Its old files end up in `saved/before-upgrade`.
"""

import io
import json
import re
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any

import msgspec

from course.classroom.folder.outputs import OUTPUTS
from course.classroom.folder.request import path_from
from course.classroom.folder.saved_runs import Conditions, SavedRun
from course.classroom.folder.settings import COPIES, Options, Remembered, RunSettings
from course.classroom.folder.store import DAMAGED, FACTS, FORMAT, LEDGER, ROLL, SETTINGS, Store
from course.classroom.folder.upgrade import old_runs
from course.classroom.folder.upgrade.old_rolls import (
    OldRoll,
    OldWork,
    read_results,
    read_roll,
)
from course.classroom.folder.upgrade.old_runs import OldRun
from course.classroom.imports.cells import Basis, Cell
from course.classroom.imports.ledger import Account, Ledger, points_in
from course.classroom.results import facts as changing
from course.classroom.results.facts import Download, Facts
from course.classroom.results.roll import Roll, RollEntry
from course.lms.download import Attempt, checksum, order_of
from course.lms.gradebook import Gradebook, read_gradebook
from course.lms.listing import Listing, list_path
from course.lms.reading import PLAIN, Reading
from dealer.faults import Ending, InputError
from dealer.handin.items import UNREADABLE, Item
from dealer.lab import settings as lab_settings
from dealer.lab.settings import Lab, LabFile
from dealer.record import Record
from protocol.text import decode_file

_OLD_FILES = "[0-9a-f]" * 24 + ".json", "work", "last/roll.json"


def is_outdated(store: Store) -> bool:
    with suppress(OSError, *DAMAGED):
        return bool(store.read_json(SETTINGS)["format"] < FORMAT)
    return False


def upgrade(store: Store) -> None:
    """Upgrade a folder if it needs that. One that is interrupted is simply upgraded again."""
    if not is_outdated(store):
        return
    try:
        remembered = _remembered(store)
    except DAMAGED:
        raise store.damaged_settings() from None
    lab = _lab(store, remembered)
    if lab.games != remembered.settings.games:  # Formats 1 and 2 wanted it given every time.
        over_lab = remembered.over_lab | {"games": str(remembered.settings.games)}
        remembered = replace(remembered, over_lab=over_lab)
    runs = dict(old_runs.runs_by_key(store))
    results = read_results(store)
    old = read_roll(store, results, runs.keys())
    conditions = remembered.settings.conditions(lab.packages)
    players = {
        e.run: str(p.get("player")) for e, p in zip(old.entries, results["players"], strict=False)
    }
    for key, run in runs.items():
        saved = SavedRun(player=players.get(key, ""), conditions=conditions, played=run.played)
        store.save_run(run.fingerprint, saved)

    attempts = [_attempt(work, runs, remembered.settings, conditions, store) for work in old.work]
    facts = _facts(attempts, old, runs, str(results.get("layout", "")))
    roll = _roll(old, runs, facts.downloads_given)
    if book := _gradebook(store, remembered.options, lab):
        export = checksum(store.read(COPIES["gradebook"]) or b"")
        facts = changing.with_export(facts, book.export, export)
        store.save(LEDGER, _ledger(old, roll, book))
        options = replace(remembered.options, out_of=remembered.options.out_of or old.out_of)
        remembered = remembered if book.column.maximum else replace(remembered, options=options)
    store.save(FACTS, facts)
    store.save(ROLL, roll)
    if store.read(OUTPUTS) is None:  # Format 1 kept no list, so any of its files may be edited.
        names = ["canvas.csv", *(str(each.get("feedback")) for each in results["players"])]
        store.write(OUTPUTS, json.dumps(dict.fromkeys(names, "")))
    store.write(f"before-upgrade/{SETTINGS}", store.read(SETTINGS) or b"")
    store.save(SETTINGS, remembered)
    for path in [path for pattern in _OLD_FILES for path in store.folder.glob(pattern)]:
        path.replace(store.folder / "before-upgrade" / path.name)


def _remembered(store: Store) -> Remembered:
    data = store.read_json(SETTINGS)
    stored = data["memory"] if data["format"] > 1 else {}
    stored |= stored.pop("over_lab", {})  # Early in format 2, late_penalty lay outside that.
    over_lab = {name: each for name, each in stored.items() if name not in vars(Options())}
    over_lab = {name: each for name, each in over_lab.items() if each is not None}
    for name, each in over_lab.items():
        lab_settings.SETTINGS[name].kind.from_toml(each)
    options = msgspec.convert(stored, Options)
    paths: dict[str, Any] = {
        name: _relative(getattr(options, name), store.out) for name in COPIES if stored.get(name)
    }
    copies = {
        path: checksum(store.read(path) or b"") for path in COPIES.values() if store.read(path)
    }
    return Remembered(
        settings=msgspec.convert(data["settings"], RunSettings),
        options=replace(options, **paths),
        over_lab=over_lab,
        checksums=copies | msgspec.convert(data.get("checksums", {}), dict[str, str]),
    )


def _relative(whole: str, out: Path) -> str:
    """Make a path start from the folder. If the course was copied, find the copy's own file."""
    course = out.resolve().parent
    if course not in PurePath(whole).parents:
        parts = PureWindowsPath(whole).parts[1:]  # That takes either kind of slash.
        twins = (course.joinpath(*parts[start:]) for start in range(len(parts)))
        whole = next((str(each) for each in twins if each.is_file()), whole)
    return path_from(out, Path(whole))


def _lab(store: Store, remembered: Remembered) -> Lab:
    if remembered.options.lab and (text := store.read(COPIES["lab"])):
        with suppress(InputError):
            return LabFile("", decode_file(text)).over(Lab())
    return Lab()


def _gradebook(store: Store, options: Options, lab: Lab) -> Gradebook | None:
    if options.gradebook and (data := store.read(COPIES["gradebook"])):
        with suppress(InputError):
            return read_gradebook(data, "", options.assignment or lab.title, insist=False)
    return None


def _own_run(work: OldWork, runs: Mapping[str, OldRun]) -> str | None:
    """Find the fingerprint of some work's run. The one saved may be of a copy from staff."""
    run = runs.get(work.people[0].key)
    return run.fingerprint if run and work.fingerprint in (None, run.fingerprint) else None


def _attempt(
    work: OldWork,
    runs: Mapping[str, OldRun],
    settings: RunSettings,
    conditions: Conditions,
    store: Store,
) -> Attempt:
    # Only Gradescope's times have a zone, and its attempts are ordered by their numbers.
    time = work.handed_in
    attempt = Attempt(
        senders=work.people,
        files=(),
        order=order_of(time) if time and not time.tzinfo else None,
        handed_in=time,
        late=work.late if work.timed else None,
        notes=work.notes,
        doubt=work.doubt,
    )
    if listing := _kept_files(work.version, store):
        store.keep(listing)
        return replace(attempt, files=listing.files)

    own_run = _own_run(work, runs)
    fingerprint = own_run or checksum(ascii(work).encode())
    if work.refusal and not own_run:
        ending = old_runs.with_advice_apart(Ending("not_started", work.refusal, blame="player"))
        record = Record(
            rules=settings.rules, seed=settings.seed, games=settings.games, ending=ending
        )
        store.save_run(fingerprint, SavedRun(player="", conditions=conditions, played=record))
    if work.sources and (sources := store.out / "sources" / work.sources).is_dir():
        listing = list_path(sources)
        store.keep(listing)
    return replace(attempt, files=listing.files if listing else (), saved_run=fingerprint)


def _kept_files(version: str, store: Store) -> Listing | None:
    """Read format 3's copy of some work, unless it is missing or damaged."""
    with suppress(*UNREADABLE, *DAMAGED):
        archive = zipfile.ZipFile(io.BytesIO(store.read(f"work/{version}.zip") or b""))
        items = []
        for number, (parts, size, refusal, _) in enumerate(json.loads(archive.read("files.json"))):
            content = partial(io.BytesIO, archive.read(str(number)))
            items.append(Item(tuple(parts), size, None if refusal else content, refusal))
        return Listing(items)
    return None


def _facts(attempts: list[Attempt], old: OldRoll, runs: Mapping[str, OldRun], layout: str) -> Facts:
    settled_runs = frozenset(run.fingerprint for run in runs.values())
    if not attempts:
        return Facts(settled_runs=settled_runs)
    layouts = tuple(name for name in layout.split(" and ") if name not in ("", PLAIN))
    reading = Reading(attempts=tuple(attempts), layouts=layouts)
    download = Download(number=1, name="the work from before the upgrade", reading=reading)
    placed = [each.run for each in old.entries if each.keeps_place and each.run in runs]
    facts = Facts(
        downloads=(download,),
        downloads_given=1,
        settled_runs=settled_runs,
        settled_places=frozenset((key, runs[key].fingerprint) for key in placed if key),
    )
    on_time = {person.key for each in old.entries if each.on_time for person in each.people}
    return changing.calling_on_time(facts, (a for a in attempts if a.senders[0].key in on_time))


def _roll(old: OldRoll, runs: Mapping[str, OldRun], downloads_given: int) -> Roll:
    own_runs = {person.key: _own_run(work, runs) for work in old.work for person in work.people}
    entries = []
    for each in old.entries:
        run = runs.get(each.run or "")
        own = [own_runs[person.key] for person in each.people if person.key in own_runs]
        newest = own[0] if own else own_runs.get(each.run or "")
        entry = RollEntry(
            label=each.label,
            people=each.people,
            run=run.fingerprint if run else None,
            grade=each.grade,
            bonus=each.bonus,
            newest_work="" if each.version == "" else newest,
            decision=each.decision,
        )
        entries += [entry] if each.present else []
    return Roll(
        scheme=old.scheme,
        entries=tuple(entries),
        last_step=old.last_step,
        downloads_given=downloads_given,
    )


def _ledger(old: OldRoll, roll: Roll, book: Gradebook) -> Ledger:
    rows = {row.key: row for row in book.export.rows}
    work = {each.people: each.newest_work or "" for each in roll.entries}
    accounts = {}
    for each in old.entries:
        if row := rows.get(each.people[0].key):
            set_grade = re.match(r"Grade ([^,]+)", each.decision)
            basis = Basis(
                work=work.get(each.people, ""), set_grade=set_grade[1] if set_grade else ""
            )
            # Those formats gave 0 to everybody without a bonus, which is now left out.
            bonuses = each.written.bonus if set(each.written.bonus) - {"0"} else ()
            bonus = _cell(bonuses, book.bonus_column.grade_of(row), Basis())
            if book.shows_bonuses:
                bonus = replace(bonus, written=(*bonus.written, "0"))
            grade = _cell(each.written.grade, book.column.grade_of(row), basis)
            accounts[row.lasting_key] = Account(grade=grade, bonus=bonus)
    return Ledger(exports=(points_in(book),), accounts=accounts)


def _cell(written: tuple[str, ...], shown: str, basis: Basis) -> Cell:
    """The last points are still to be imported if the export shows nothing, or our earlier ones."""
    is_pending = written and shown in ("", *written[:-1])
    return Cell(
        shown=shown, written=written, pending=written[-1] if is_pending else "", basis=basis
    )
