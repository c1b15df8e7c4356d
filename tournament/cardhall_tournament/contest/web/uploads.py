"""Taking an upload, and telling what became of it."""

import math
import time
from contextlib import suppress
from hashlib import sha256
from operator import attrgetter
from tempfile import NamedTemporaryFile
from typing import IO

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from cardhall_tournament.contest.contest_file import Contest
from cardhall_tournament.contest.disk import ENTRANT_UPLOADS, UPLOADS, keep_upload, upload_path
from cardhall_tournament.contest.web.visits import Site, Visit, in_store, json_response, not_found
from cardhall_tournament.errors import Refusal
from cardhall_tournament.store.contest.entrants import Entrant
from cardhall_tournament.versions.blame import is_full
from cardhall_tournament.versions.field import read_remote_entry

_REMOTE_ENTRY_BYTES = 200_000
NO_REMOTE = "This contest takes no remote bots. Upload yours, or ask the organiser to set remote = true."
_AT_ONCE = 4  # Uploads of one entrant that may be coming in together.


async def receive(request: Request) -> Response:
    """Takes an archive as its body, and gives the upload's `id`.

    It needs the header `authorization: Bearer KEY`. With `?entrant=ID` and the organiser's key, the upload is
    for that entrant. The same archive, sent again while it waits, is the same upload. An upload has five
    minutes to arrive, and is in time if all of it has arrived by the deadline.

    A refusal has a `problem` and one of these statuses. It is made from the headers, before the body is read.

    - `401`: The key is missing or wrong.
    - `403`: The deadline has passed, or the entry has been taken out.
    - `409`: The organiser uploads for an entrant after the final has begun.
    - `413`: The upload is too large, or the entrant has used up their space.
    - `429`: There have been too many uploads. The header `retry-after` says how long to wait.
    - `507`: The disk is full.
    """
    site: Site = request.app.state.site
    declared = int(request.headers.get("content-length", 0))
    entrant = await in_store(request, lambda visit: _admit(visit, declared))
    if site.uploading[entrant.id] >= _AT_ONCE:
        raise HTTPException(429, "Your other uploads are still coming in.", {"retry-after": "10"})
    site.uploading[entrant.id] += 1
    try:
        with NamedTemporaryFile(dir=site.folder / UPLOADS, prefix=".") as draft:
            digest, size = sha256(), 0
            async for chunk in request.stream():
                size += len(chunk)
                _check_size(size, site.contest)
                digest.update(chunk)
                await run_in_threadpool(draft.write, chunk)
            if not size:
                raise Refusal("The request has no body. Send a zip or a tar file as the body itself.")
            id = await in_store(request, lambda visit: _keep(visit, draft, digest.hexdigest(), size))
    finally:
        site.uploading[entrant.id] -= 1
    return json_response({"id": id, "status": "queued"})


def _check_size(size: int, contest: Contest) -> None:
    if size > contest.upload_mb << 20:
        raise HTTPException(413, f"An upload may have at most {contest.upload_mb} MiB.")


def _admit(visit: Visit, size: int) -> Entrant:
    """The organiser may upload for an entrant until the final begins, and as often as they like."""
    is_by_organiser, contest = _is_by_organiser(visit), visit.contest
    entrant = _uploader(visit)
    if not entrant.is_active:
        raise HTTPException(403, f"Your entry is {entrant.status}. Ask the organiser.")
    if is_by_organiser and visit.state.has_final:
        raise HTTPException(409, "The final has begun. Give this entrant an extension first.")
    if not is_by_organiser and visit.state.is_closed_for(entrant):
        raise HTTPException(403, "The uploads are closed.")
    if _is_remote(visit) and not contest.remote:
        raise HTTPException(403, NO_REMOTE)
    _check_size(size, contest)
    earlier, an_hour_ago = visit.store.uploads.of(entrant.id), time.time() - 3600
    recent = [upload.received_at for upload in earlier if upload.received_at > an_hour_ago]
    if len(recent) >= contest.uploads_per_hour and not is_by_organiser:
        wait = math.ceil(recent[-contest.uploads_per_hour] - an_hour_ago)
        problem = f"You may upload {contest.uploads_per_hour} times in an hour."
        problem += f" Try again in {math.ceil(wait / 60)} min."
        raise HTTPException(429, problem, {"retry-after": str(wait)})
    most_mb = ENTRANT_UPLOADS * contest.upload_mb
    kept = {upload.sha256: upload.size for upload in earlier if upload.is_kept}
    if size + sum(kept.values()) > most_mb << 20:
        raise HTTPException(413, f"Your uploads may come to {most_mb:,} MiB in all. Ask the organiser.")
    if is_full(visit.site.folder):
        raise HTTPException(507, "The server's disk is full. Try again later, and tell the organiser.")
    return entrant


def _keep(visit: Visit, draft: IO[bytes], sha256: str, size: int) -> int:
    """An upload is in time if it has wholly arrived by the deadline."""
    with visit.store.transaction():
        entrant = _admit(visit, size)
        last = max(visit.store.uploads.of(entrant.id), key=attrgetter("choice"), default=None)
        if last and last.sha256 == sha256 and last.status in ("queued", "checking"):  # It was sent twice.
            return last.id
        if _is_remote(visit):
            _check_remote_entry(draft, size)
        keep_upload(draft, upload_path(visit.site.folder, sha256))
        if _is_by_organiser(visit):
            visit.store.log(f"uploaded {sha256[:12]} for", entrant.name)
        return visit.store.uploads.add(entrant.id, sha256, size, time.time(), _is_remote(visit))


def _is_by_organiser(visit: Visit) -> bool:
    return "entrant" in visit.request.query_params


def _uploader(visit: Visit) -> Entrant:
    return visit.entrant_for_organiser() if _is_by_organiser(visit) else visit.entrant()


def _is_remote(visit: Visit) -> bool:
    return "remote" in visit.request.query_params


def _check_remote_entry(draft: IO[bytes], size: int) -> None:
    draft.flush()
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        if size <= _REMOTE_ENTRY_BYTES and read_remote_entry(draft.name):
            return
    raise Refusal("This is not what `cardhall connect` sends. Use the organiser's version of Cardhall.")


def describe(visit: Visit) -> Response:
    """Gives an upload's `id`, `status`, `version`, `problem` and `checks`, to the key that may upload it.

    The status is `queued`, `checking`, `accepted` or `failed`. One that a later upload overtook is `failed`.
    """
    entrant, upload = _uploader(visit), visit.store.uploads.get(visit.number("id"))
    if upload is None or upload.entrant_id != entrant.id:
        raise not_found()
    checks = visit.store.uploads.checks(upload.id)
    failures = [f"FAIL {each['name']}: {each['detail']}" for each in checks if each["status"] == "fail"]
    answer = {"id": upload.id, "status": upload.status, "version": upload.version, "checks": checks}
    return json_response(answer | {"problem": "\n\n".join(failures)})
