"""Numbers in a sentence."""


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def in_days(days: int) -> str:
    return {0: "soon", 1: "tomorrow"}.get(days, f"in {days} days")
