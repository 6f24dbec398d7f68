"""What in a sentence a reader could verify, and what makes a claim specific."""

from greenlens.judge.lexicon import Span, overlap
from greenlens.judge.passage import TOPICS, Passage
from greenlens.judge.wording import Wording

_MEASURED = (*TOPICS, "content", "content_weak", "disposal")


def has_figure(wording: Wording) -> bool:
    """A share or a quantity of something environmental, unlike a price, a size or "100% green"."""
    figures = (*wording.find("share"), *wording.find("quantity"))
    return any(
        wording.near(name, figure, 40)
        for figure in figures
        if not any(figure[0] <= broad[0] for broad in _broad_words_at(wording, figure))
        for name in _MEASURED
    )


def _broad_words_at(wording: Wording, figure: Span) -> list[Span]:
    return [*wording.near("broad", figure, 3), *wording.near("neutral", figure, 3)]


def gives_share(wording: Wording, content: Span) -> bool:
    """Whether a share belongs to the content word at `content`."""
    clause = wording.clause(content)
    if any(clause[0] <= share[0] < clause[1] for share in wording.near("share", content, 70)):
        return True
    # "Recycled polyester (62%)", "Recycled content: 40%", "100% recycled wool and organic cotton"
    after = [share for share in wording.near("share", content, 48) if share[0] >= content[1]]
    other_content = [span for span in wording.find("content") if not overlap(span, content)]
    return any(not any(0 <= span[0] - share[1] <= 2 for span in other_content) for share in after) or any(
        share[0] < content[0] for share in wording.near("share", content, 30)
    )


def states_conditions(wording: Wording) -> bool:
    """Where, how fast or to which standard something breaks down or is recycled."""
    if wording.has("condition"):
        return True
    return any(
        wording.near(name, duration, 60)
        for duration in wording.find("duration")
        for name in ("disposal", "disposal_weak")
    )


def is_specific(wording: Wording) -> bool:
    """Whether it names a benefit in terms that say what is better."""
    if wording.affirms("measure") or has_figure(wording):
        return True
    return wording.affirms("disposal") and states_conditions(wording)


def is_verifiable(wording: Wording) -> bool:
    """A quantity, a date, a named scheme or a source."""
    if wording.has("year", "scheme", "source") or has_figure(wording):
        return True
    return wording.has("count") and wording.has(*_MEASURED, "disposal_weak", "measure")


def supporting(passage: Passage) -> list[Wording]:
    """The parts of a passage that give a reader something to verify about its claim."""
    neighbours = [
        other
        for other in passage.after[:2]
        if (has_figure(other) or other.affirms("scheme")) and passage.on_subject(other) and passage.on_topic(other)
    ]
    notes = [note for note in passage.notes if is_verifiable(note) or note.has("share", "duration")]
    return [*filter(is_verifiable, [passage.claim]), *notes, *neighbours]
