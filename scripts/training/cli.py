"""The steps of `scripts/train`. Each keeps its result in the work folder, and skips what is already there."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import torch

from greenlens.infer.model import Model
from training import (
    ask,
    augment,
    base,
    calibrate,
    compare,
    distil,
    export,
    fine_tune,
    imitate,
    mine,
    rows,
    shrink,
    teach,
    vary,
)
from training.files import OWN_DATA, PROJECT, SHIPPED, TrainingError
from training.fitting import Corpus, Schedule, predict
from training.heads import SPANS
from training.student import averaged, load_student, save_student

LAYERS = 6
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

work_option = click.option(
    "--work", type=NEW_FOLDER, default=PROJECT / "work", help="Where the steps keep their files."
)
seed_option = click.option("--seed", default=0)
name_option = click.option("--name", default="student", help="The student's name in the work folder.")
own_option = click.option("--own", type=FOLDER, default=OWN_DATA, help="The project's own rows.")
out_option = click.option("--out", type=NEW_FOLDER, required=True, help="The model folder to write.")


def schedule_options(*, epochs: int, tokens: int, rate: float) -> Decorator:
    options = [
        click.option("--epochs", default=epochs),
        click.option("--tokens", default=tokens, help="Tokens in a batch."),
        click.option("--rate", default=rate, help="Peak learning rate."),
    ]
    return lambda command: options[0](options[1](options[2](seed_option(command))))


class Steps(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (TrainingError, OSError, UnicodeError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Steps, context_settings={"show_default": True})
def main() -> None:
    """Train the model.

    In order: rows, mine, vary, imitate, base, ask, teach, distil, average, compare, calibrate, export.
    """


def unless_done(path: Path) -> Path:
    if path.exists():
        click.echo(f"{path} is already made; delete it to make it again")
        raise click.exceptions.Exit
    return path


def all_rows(work: Path) -> list[rows.Row]:
    added = ("mined/by-*.jsonl", "variants.jsonl", "imitations.jsonl")
    paths = [work / "rows.jsonl", *(path for pattern in added for path in sorted(work.glob(pattern)))]
    return [row for path in paths for row in rows.load_rows(path)]


@main.command("rows")
@click.option("--data", type=FOLDER, required=True, help="The public sets.")
@click.option("--commercial", is_flag=True, help="Leave out sets whose licence does not allow commercial use.")
@click.option("--nltk", type=FOLDER, help="The NLTK data, for news and other general text. For research only.")
@click.option("--focus", multiple=True, help="Keep this set whole, and only a share of the others. May be repeated.")
@click.option("--share", default=0.2, help="With --focus, the share of the other rows to keep.")
@own_option
@seed_option
@work_option
def rows_step(
    data: Path,
    commercial: bool,
    nltk: Path | None,
    focus: tuple[str, ...],
    share: float,
    own: Path,
    seed: int,
    work: Path,
) -> None:
    """Map the sets onto the heads, and add joined, cropped and renamed copies."""
    if commercial and nltk:
        raise TrainingError("the NLTK corpora are for research only: leave out --nltk or --commercial")
    path = unless_done(work / "rows.jsonl")
    gathered = augment.augment(rows.gather([own, data], commercial=commercial, seed=seed, nltk=nltk), seed=seed)
    gathered = rows.focused(gathered, focus, share, seed) if focus else gathered
    rows.save_rows(path, gathered)
    click.echo(", ".join(f"{sum(r.split == split for r in gathered)} {split}" for split in ("train", "dev", "pool")))


@main.command("mine")
@click.argument("folder", type=FOLDER)
@click.option("--model-dir", type=FOLDER, default=SHIPPED)
@click.option("--rest", default=0.0, help="Keep this share of the other lines too, for a teacher to answer.")
@own_option
@seed_option
@work_option
def mine_step(folder: Path, model_dir: Path, rest: float, own: Path, seed: int, work: Path) -> None:
    """Add the lines that tempt a model, from a FOLDER of pages and text files that hold next to no claims."""
    model = Model(model_dir)
    path = unless_done(work / "mined" / f"by-{model.version}.jsonl")
    known = {row.text for row in rows.load_rows(work / "rows.jsonl")}
    lines = [line for line in mine.lines_of(folder) if line not in known]
    probabilities = mine.claim_probabilities(model, lines, path.with_suffix(".npz"))
    found = list(mine.mined(lines, probabilities, own, seed=seed, rest=rest))
    rows.save_rows(path, found)
    click.echo(f"{len(found)} of {len(lines)} lines")


@main.command("vary")
@click.option("--base", "name", default="FacebookAI/xlm-roberta-large", help="A masked language model.")
@seed_option
@work_option
def vary_step(name: str, seed: int, work: Path) -> None:
    """Reword the small sets, for the teachers to label."""
    path = unless_done(work / "variants.jsonl")
    variants = vary.vary(all_rows(work), name, seed=seed)
    rows.save_rows(path, variants)
    click.echo(f"{len(variants)} variants")


@main.command("imitate")
@click.option("--base", "name", default="HuggingFaceTB/SmolLM2-360M", help="A language model that writes English.")
@click.option("--passages", default=300_000, help="Each gives two or three sentences.")
@seed_option
@work_option
def imitate_step(name: str, passages: int, seed: int, work: Path) -> None:
    """Write on from the rows in the manner of the web, for the teachers to label."""
    path = unless_done(work / "imitations.jsonl")
    imitations = imitate.imitate(rows.load_rows(work / "rows.jsonl"), name, passages=passages, seed=seed)
    rows.save_rows(path, imitations)
    click.echo(f"{len(imitations)} imitations")


@main.command("base")
@click.option("--base", "name", default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
@seed_option
@work_option
def base_step(name: str, seed: int, work: Path) -> None:
    """Fetch the student's base model and cut its vocabulary to the rows, and keep its embedding of each."""
    path = unless_done(work / "base.pt")
    torch.manual_seed(seed)
    student = base.from_public(name, [row.text for row in rows.load_rows(work / "rows.jsonl") if row.split != "dev"])
    texts = list({row.text: None for row in all_rows(work)})
    meaning = predict(student, Corpus(student.tokenizer, texts))[1].half().cpu().numpy()
    ask.save_answers(work / "teachers" / "base.npz", keys=ask.keys_of(texts), meaning=meaning)
    save_student(student, path)
    click.echo(student.shape)


@main.command("teach")
@click.option("--base", "name", default="FacebookAI/xlm-roberta-large", help="A RoBERTa or XLM-R model, or its folder.")
@click.option("--english", is_flag=True, help="The model reads English only.")
@click.option("--claims", is_flag=True, help="Teach claims, kinds and shade only, which two cores have time for.")
@click.option("--most", default=80_000, help="With --claims, answer this many rows: those that other teachers doubt.")
@click.option("--frozen", default=0, help="Lowest layers that do not learn, which saves time.")
@schedule_options(epochs=3, tokens=8_192, rate=3e-5)
@work_option
def teach_step(name: str, english: bool, claims: bool, most: int, frozen: int, work: Path, **schedule: Any) -> None:
    """Fine-tune one teacher and keep its answers. Run again, it answers only new rows."""
    path = work / "teachers" / f"{Path(name).name}-{schedule['seed']}.pt"
    read = [row for row in all_rows(work) if row.lang == "en" or not english]
    lessons = [row for row in read if row.split == "train"]
    lessons = teach.on_claims(lessons) if claims else lessons
    teacher = teach.taught(lessons, name, path, frozen=frozen, schedule=Schedule(**schedule))
    questions = [row.question for row in read]
    if claims:
        dev = [row.text for row in read if row.split == "dev" and row.has_claim_label]
        questions = dev + teach.doubtful(questions, [p for p in teachers(work) if p.stem != path.stem], most)
    teach.keep_answers(teacher, questions, path.with_suffix(".npz"), teach.CLAIM_HEADS if claims else list(SPANS))


def teachers(work: Path) -> list[Path]:
    return sorted(path for path in work.glob("teachers/*.npz") if not path.name.startswith("draft-"))


@main.command("ask")
@click.option("--model-dir", type=FOLDER, default=SHIPPED)
@work_option
def ask_step(model_dir: Path, work: Path) -> None:
    """Keep an existing model's answers as a teacher's. This needs no GPU."""
    model = Model(model_dir)
    ask.ask(model, [row.question for row in all_rows(work)], work / "teachers" / f"{model.version}.npz")


@main.command("distil")
@click.option(
    "--start",
    type=click.Path(exists=True, path_type=Path),
    help="Go on from this model folder or student file, and not from the base model.",
)
@click.option("--layers", type=int, help=f"Cut to this many. The base model is cut to {LAYERS}.")
@click.option("--inner", type=int, help="Cut the feed-forward width to this.")
@click.option("--attention-heads", type=int, help="Cut to this many.")
@click.option("--word-rate", default=0.0, help="Learning rate of the word embeddings.")
@click.option("--pool-share", default=1.0, help="Share of the unlabelled rows that an epoch sees.")
@click.option("--dropout", default=0.1, help="On the word embeddings and before the heads.")
@schedule_options(epochs=12, tokens=32_768, rate=5e-4)
@name_option
@work_option
def distil_step(
    start: Path | None,
    layers: int | None,
    inner: int | None,
    attention_heads: int | None,
    word_rate: float,
    pool_share: float,
    dropout: float,
    name: str,
    work: Path,
    **schedule: Any,
) -> None:
    """Train a student on the mean of every teacher in the work folder."""
    path = unless_done(work / "students" / f"{name}.pt")
    taught = [row for row in all_rows(work) if row.split != "dev"]
    texts = [row.text for row in taught]
    student = export.from_folder(start) if start and start.is_dir() else load_student(start or work / "base.pt")
    shape = student.shape
    student = shrink.with_layers(student, min(layers or (shape.layers if start else LAYERS), shape.layers))
    student = shrink.narrowed(
        student,
        texts,
        inner=min(inner or shape.inner, shape.inner),
        attention_heads=min(attention_heads or shape.attention_heads, shape.attention_heads),
    )
    student.dropout.p = dropout
    distil.distil(
        student,
        taught,
        teachers(work),
        schedule=Schedule(**schedule),
        word_rate=word_rate,
        pool_share=pool_share,
        progress=path.with_suffix(".progress"),
    )
    save_student(student, path)


@main.command("average")
@click.argument("names", nargs=-1, required=True)
@click.option("--model-dir", type=FOLDER, help="Count this model folder among them.")
@name_option
@work_option
def average_step(names: tuple[str, ...], model_dir: Path | None, name: str, work: Path) -> None:
    """Make one student of the mean weights of the students NAMES."""
    path = unless_done(work / "students" / f"{name}.pt")
    students = [load_student(work / "students" / f"{each}.pt") for each in names]
    save_student(averaged([*students, export.from_folder(model_dir)] if model_dir else students), path)


@main.command("compare")
@work_option
def compare_step(work: Path) -> None:
    """Score the teachers' mean and every student on the dev rows."""
    dev = [row for row in rows.load_rows(work / "rows.jsonl") if row.split == "dev"]
    texts = [row.text for row in dev]
    logits = {"teachers": ask.answers(teachers(work), texts).values}
    for path in sorted(work.glob("students/*.pt")):
        student = load_student(path)
        logits[path.stem] = predict(student, Corpus(student.tokenizer, texts))[0]
    compare.compare(dev, logits)


@main.command("calibrate")
@name_option
@work_option
def calibrate_step(name: str, work: Path) -> None:
    """Fit a student's temperatures and thresholds on the dev rows."""
    path = unless_done(work / "calibrated" / f"{name}.pt")
    student = load_student(work / "students" / f"{name}.pt")
    calibrate.calibrate(student, rows.load_rows(work / "rows.jsonl"))
    save_student(student, path)


@main.command("export")
@out_option
@name_option
@work_option
def export_step(out: Path, name: str, work: Path) -> None:
    """Write a calibrated student as an int8 model folder."""
    export.export(load_student(work / "calibrated" / f"{name}.pt"), out)


@main.command("fine-tune")
@click.argument("corrections", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--start", type=FOLDER, default=SHIPPED, help="The model folder to start from.")
@click.option("--anchors", default=3_000, help="Sentences on which the model is held to its present answers.")
@out_option
@own_option
@schedule_options(epochs=3, tokens=1_024, rate=1e-4)
def fine_tune_step(corrections: Path, start: Path, anchors: int, out: Path, own: Path, **schedule: Any) -> None:
    """Teach a model the CORRECTIONS that you exported, and write it as a new model folder."""
    if (out / "model.onnx").exists():
        raise TrainingError(f"{out} already holds a model: name a new folder")
    corrected, student = fine_tune.read_corrections(corrections), export.from_folder(start)
    held = fine_tune.sample_anchors(own, anchors, seed=schedule["seed"])
    fine_tune.fine_tune(student, corrected, held, schedule=Schedule(**schedule), progress=out / "fine-tune.progress")
    export.export(student, out)
    click.echo(f"Use it with --model-dir {out}")
