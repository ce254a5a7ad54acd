"""Open lists of words: SCOWL's, and those of medicine, places, software and people's names."""

from pathlib import Path

import faker.providers.person.en_GB
import faker.providers.person.en_US

SCOWL = Path("/usr/share/dict/scowl")  # where Debian's package puts it


def scowl(folder: Path, lists: str, largest: int) -> set[str]:
    """The words of the `lists` (a glob, such as "british-words") up to a size.

    SCOWL's sizes run from 10, the commonest thousands, by 50, a spelling checker's, to 95.
    """
    return {
        word
        for path in folder.glob(f"{lists}.*")
        if int(path.suffix[1:]) <= largest
        for word in path.read_text("utf-8").split()
    }


def common_personal_names() -> set[str]:
    providers = faker.providers.person.en_US.Provider, faker.providers.person.en_GB.Provider
    return {name for each in providers for name in (*each.first_names, *each.last_names)}
