from godocent.config import Settings


def tidy_if_due(settings: Settings) -> None:
    pass
