"""When a cron expression is due, in this computer's time zone of the moment.

Each due time has a mark. For fixed hours, that is the time on the wall read as UTC, so a clock change or a journey
neither skips nor repeats it. For an expression that is due in every hour, it is the true time.
"""

import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice

from cronsim import CronSim, CronSimError

from banyan_desktop.errors import InputError

_ALIASES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_MAX_CHARACTERS = 500
_HOW = "Give five fields: minute, hour, day of the month, month and day of the week, as in “0 2 * * *”."


@dataclass(frozen=True)
class Cron:
    expression: str

    @classmethod
    def parse(cls, typed: str) -> "Cron":
        fields = _ALIASES.get(typed.strip().lower(), typed).split()
        if len(fields) != 5 or len(typed) > _MAX_CHARACTERS:
            raise InputError(f"“{typed[:80]}” is not a cron expression. {_HOW}")
        try:
            next(CronSim(" ".join(fields), datetime.now()))
        except (CronSimError, ValueError) as error:
            raise InputError(f"The cron expression “{typed}” cannot be read: {str(error).lower()}. {_HOW}") from error
        except StopIteration:
            raise InputError(f"The cron expression “{typed}” names a day that never comes.") from None
        return cls(" ".join(fields))

    @property
    def words(self) -> str:
        return CronSim(self.expression, datetime.now()).explain()

    def mark_of(self, now: float) -> float:
        return self._read_clock(now).timestamp()

    def last_mark(self, now: float) -> float:
        """Returns the mark of the latest due time, which may be now."""
        return next(CronSim(self.expression, self._read_clock(now + 1), reverse=True)).timestamp()

    def list_next(self, now: float, count: int, *, after: float = 0) -> list[datetime]:
        """Lists the local times at which it is next due, leaving out marks up to `after`."""
        clock = self._read_clock(now)
        moments = islice(CronSim(self.expression, clock + timedelta(seconds=max(after - clock.timestamp(), 0))), count)
        return [(one if self._is_hourly else one.replace(tzinfo=None)).astimezone() for one in moments]

    @property
    def _is_hourly(self) -> bool:
        return len(CronSim(self.expression, datetime.now()).hours) == 24

    def _read_clock(self, now: float) -> datetime:
        # A process does not notice a new time zone by itself. Windows has no such call, and needs none.
        if hasattr(time, "tzset"):
            time.tzset()
        local = datetime.fromtimestamp(int(now)).astimezone()
        return local if self._is_hourly else local.replace(tzinfo=UTC)
