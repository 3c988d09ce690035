"""Dates as a filter gives them: ISO 8601 or `now`, with Elasticsearch's date math. By default in UTC."""

import re
from calendar import monthrange
from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_MONTHS = {"y": 12, "M": 1}
_SECONDS = {"w": 7 * 86400, "d": 86400, "h": 3600, "H": 3600, "m": 60, "s": 1}
_STEP = r"([+-]\d*|/)([yMwdhHms])"


def period(text: str) -> tuple[float, float]:
    """The first millisecond of the time named, and the first after it: "2020" is a whole year.

    Raises ValueError if the text is no date.
    """
    text = text.strip()
    anchor, _, steps = ("now", "", text[3:]) if text[:3].lower() == "now" else text.partition("||")
    if not re.fullmatch(f"(?:{_STEP})*", steps := steps.replace(" ", "")):
        raise ValueError(text)
    try:
        start, unit = _anchor(anchor)
        for amount, step_unit in re.findall(_STEP, steps):
            if amount == "/":
                start, unit = _floor(start, step_unit), step_unit
            else:
                start, unit = _add(start, int(amount if len(amount) > 1 else f"{amount}1"), step_unit), None
        first = (start - _EPOCH) // _MILLISECOND
        return first, _end(start, unit) if unit else first + 1
    except OverflowError as error:
        raise ValueError(text) from error


def iso_date(milliseconds: float) -> str:
    """Without the time, if that is midnight."""
    moment = _EPOCH + timedelta(milliseconds=milliseconds)
    return moment.isoformat().replace("+00:00", "Z").removesuffix("T00:00:00Z")


def _anchor(text: str) -> tuple[datetime, str | None]:
    """The moment, and the unit of time that it names the whole of."""
    if text == "now":
        return datetime.now(UTC), None
    if short := re.fullmatch(r"(\d{4})(?:-(\d\d))?", text):
        return datetime(int(short[1]), int(short[2] or 1), 1, tzinfo=UTC), "M" if short[2] else "y"
    if re.fullmatch(r"-?\d{9,}", text):
        return _EPOCH + int(text) * _MILLISECOND, None
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC), "d" if len(text) <= 10 else None


def _end(start: datetime, unit: str) -> int:
    # Counted in seconds, since what follows 9999-12-31, the usual "for ever", is no `datetime`.
    months = range(start.month, start.month + _MONTHS.get(unit, 0))
    seconds = _SECONDS.get(unit) or 86400 * sum(monthrange(start.year, month)[1] for month in months)
    return (start - _EPOCH) // _MILLISECOND + 1000 * seconds


def _add(moment: datetime, amount: int, unit: str) -> datetime:
    if unit in _SECONDS:
        return moment + timedelta(seconds=amount * _SECONDS[unit])
    year, month = divmod(moment.year * 12 + moment.month - 1 + amount * _MONTHS[unit], 12)
    return moment.replace(year, month + 1, min(moment.day, monthrange(year, month + 1)[1]))


def _floor(moment: datetime, unit: str) -> datetime:
    midnight = moment.replace(hour=0, minute=0, second=0, microsecond=0)
    if unit in _MONTHS:
        return midnight.replace(month=1 if unit == "y" else moment.month, day=1)
    if unit == "w":
        return midnight - timedelta(days=moment.weekday())
    return moment - (moment - midnight) % timedelta(seconds=_SECONDS[unit])
