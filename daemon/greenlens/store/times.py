"""Times as history stores them: UTC at a fixed width, so that they sort as text."""

from datetime import UTC, date, datetime, time

from greenlens.errors import GreenlensError


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def now() -> str:
    return _stamp(datetime.now(UTC))


def instant(text: str, *, day_at: time = time.min) -> str:
    """A day or time in ISO 8601. One that names no zone is on this machine's clock."""
    try:
        if len(text) <= len("2026-01-31"):
            return _stamp(datetime.combine(date.fromisoformat(text), day_at))
        return _stamp(datetime.fromisoformat(text))
    except (ValueError, OverflowError, OSError):
        raise GreenlensError("bad-request", f"{text!r} is not a date. Write it as 2026-01-31.") from None


def period(since: str | None, until: str | None) -> dict[str, str]:
    """Parameters for `BETWEEN :since AND :until`."""
    start = "0" if since is None else instant(since)
    end = "A" if until is None else instant(until, day_at=time.max)  # a letter sorts after every year
    if start > end:
        raise GreenlensError("bad-request", f"The period ends ({until}) before it starts ({since}).")
    return {"since": start, "until": end}
