"""Every training step in turn, on a toy set and tiny random base models."""

import json
import random

import numpy as np
import pytest
from click.testing import CliRunner
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from greenlens.infer.model import Model
from training.files import read_records

pytestmark = pytest.mark.train

THINGS = ["jacket", "bottle", "table", "shoe", "bag", "lamp", "cup", "chair", "sofa", "hat", "box", "tent"]
GREEN = ["recycled", "sustainable", "compostable", "renewable"]
PLAIN = ["blue", "heavy", "cheap", "large"]
OPENINGS = ["Our", "This", "The new", "Every"]


def sentence(opening, thing, quality):
    return f"{opening} {thing} is {quality}."


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def train(*arguments, fails=False):
    from training.cli import main

    result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def make_data(folder):
    rows = [
        {"text": sentence(opening, thing, quality), "lang": "en", "label": quality in GREEN}
        for opening in OPENINGS
        for thing in THINGS
        for quality in GREEN + PLAIN
    ]
    random.Random(0).shuffle(rows)
    write(folder / "labelled/claim/train.jsonl", rows[:150])
    write(folder / "labelled/claim/dev.jsonl", rows[150:200])
    write(folder / "written/consumer-en.jsonl", [{**row, "claim": row["label"]} for row in rows[200:260]])
    write(folder / "pool/web.jsonl", [{"text": row["text"], "lang": "en"} for row in rows[150:]])


def make_bases(folder):
    import torch
    from transformers import BertConfig, BertModel, XLMRobertaConfig, XLMRobertaForMaskedLM

    special = ["<s>", "<pad>", "</s>", "<unk>"]
    words = [f"▁{word}" for word in [*THINGS, *GREEN, *PLAIN, "Our", "This", "The", "new", "Every", "is", "and"]]
    pieces = [*special, *words, *"▁.,'abcdefghijklmnopqrstuvwxyz", "<mask>"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.add_special_tokens([*special, "<mask>"])
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)])
    size = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(pieces), **size)).save_pretrained(folder / "small")
    XLMRobertaForMaskedLM(XLMRobertaConfig(vocab_size=len(pieces), **size)).save_pretrained(folder / "large")
    for name in ("small", "large"):
        tokenizer.save(str(folder / name / "tokenizer.json"))


def teach(folder, *options):
    schedule = ["--epochs", 30, "--tokens", 1024, "--rate", 1e-3]
    return train("teach", "--base", folder / "large", *schedule, "--work", folder / "work", *options)


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    """A folder with the toy data, the work of every step, and the exported model."""
    folder = tmp_path_factory.mktemp("toy")
    make_data(folder / "data")
    make_bases(folder)
    work = ["--work", folder / "work"]
    train("rows", "--data", folder / "data", "--own", folder / "data", *work)
    train("vary", "--base", folder / "large", *work)
    train("base", "--base", folder / "small", *work)
    teach(folder)
    train("distil", "--layers", 1, "--inner", 48, "--epochs", 4, "--tokens", 2048, "--rate", 5e-3, *work)
    train("calibrate", *work)
    train("export", "--out", folder / "model", *work)
    return folder


def claims(folder, texts):
    return [reading.labels.claim for reading in Model(folder).read(texts)]


def test_the_product_loads_the_result_and_it_has_learned_the_task(toy):
    unseen = read_records(toy / "data/labelled/claim/dev.jsonl")
    assert claims(toy / "model", [row["text"] for row in unseen]) == [row["label"] for row in unseen]


def test_compare_lists_teachers_and_students(toy):
    header, first, *_ = train("compare", "--work", toy / "work").splitlines()
    assert header.split() == ["teachers", "student"]
    assert first.split()[:2] == ["labelled/claim", "claim"]


def test_int8_graph_and_its_reverse_agree_with_the_torch_network(toy):
    from training.export import from_folder
    from training.fitting import Corpus, predict
    from training.losses import probabilities
    from training.student import load_student

    texts = [sentence("This", "cup", quality) for quality in GREEN + PLAIN]
    exported = np.array([reading.p for reading in Model(toy / "model").read(texts)])
    for student in (load_student(toy / "work/calibrated/student.pt"), from_folder(toy / "model")):
        logits, _ = predict(student, Corpus(student.tokenizer, texts))
        np.testing.assert_allclose(probabilities(logits)[:, :-1].cpu(), exported, atol=0.05)


def test_a_finished_step_is_not_done_again(toy):
    assert "already made" in train("calibrate", "--work", toy / "work")
    again = teach(toy)
    assert "0 new answers" in again
    assert "step" not in again


def test_an_interrupted_step_goes_on_to_the_same_result(toy, monkeypatch):
    from training import fitting
    from training import teach as teaching

    options = ["--epochs", 1, "--seed", 7]
    answers = toy / "work/teachers/large-7.npz"
    teach(toy, *options)
    with np.load(answers) as saved:
        uninterrupted = saved["logits"]
    answers.unlink()
    answers.with_suffix(".pt").unlink()

    steps, loss_of = iter(range(5)), teaching.loss_of
    with monkeypatch.context() as patch:
        patch.setattr(fitting, "SAVE_EVERY", 0)
        patch.setattr(teaching, "loss_of", lambda *tensors: (next(steps), loss_of(*tensors))[1])
        with pytest.raises(StopIteration):
            teach(toy, *options)
    assert "going on from step 5" in teach(toy, *options)
    with np.load(answers) as saved:
        np.testing.assert_allclose(saved["logits"], uninterrupted, atol=0.01)


def test_a_claims_teacher_answers_doubtful_rows_and_is_heard_on_its_heads_alone(toy):
    from training.ask import answers
    from training.heads import SPANS
    from training.rows import load_rows

    work = ["--work", toy / "claims"]
    train("rows", "--data", toy / "data", "--own", toy / "data", *work)
    train("ask", "--model-dir", toy / "model", *work)
    (model,) = (toy / "claims/teachers").glob("*.npz")
    teach(toy, "--claims", "--frozen", 1, "--most", 40, "--epochs", 2, *work)
    large = toy / "claims/teachers/large-0.npz"
    texts = list({row.question for row in load_rows(toy / "claims/rows.jsonl") if row.split != "dev"})
    first, second, both = (answers(paths, texts) for paths in ([model], [large], [model, large]))
    asked = second.known.any(1)
    sureness = first.values[:, SPANS["claim"]].abs()
    assert 0 < asked.sum() <= 40
    assert sureness[asked].max() <= sureness[~asked].min()
    assert both.expert[asked, SPANS["claim"]].all()
    assert not both.expert[:, SPANS["risks"]].any()
    assert both.values.equal(second.values.where(second.known, first.values))
    train("distil", "--start", toy / "model", "--epochs", 1, "--tokens", 2048, *work)
    train("calibrate", *work)
    train("export", "--out", toy / "taught", *work)
    assert claims(toy / "taught", ["Our cup is recycled.", "Our cup is blue."]) == [True, False]


@pytest.mark.parametrize(("loud", "lowest"), [([], 0.5), ([0.99], 0.5), ([0.57, 0.99], 0.6), ([0.99, 0.99], 0.7)])
def test_a_tag_that_speaks_on_ordinary_text_gets_a_higher_threshold(loud, lowest):
    import torch

    from training.calibrate import quiet_thresholds

    p = torch.zeros(10, 4)
    p[: len(loud), 2] = torch.tensor(loud)
    assert min(quiet_thresholds(p)) == lowest


def test_average_takes_the_mean_of_students_of_one_shape(toy):
    import torch

    from training.export import from_folder
    from training.student import load_student

    work = ["--work", toy / "mean"]
    train("rows", "--data", toy / "data", "--own", toy / "data", *work)
    train("ask", "--model-dir", toy / "model", *work)
    for name, options in {"a": [], "b": ["--seed", 1], "thin": ["--inner", 8]}.items():
        train("distil", "--start", toy / "model", "--epochs", 1, "--tokens", 2048, "--name", name, *options, *work)
    train("average", "a", "b", "--name", "mean", *work)
    a, b, mean = (load_student(toy / f"mean/students/{name}.pt").hidden.weight for name in ("a", "b", "mean"))
    assert not a.equal(b)
    torch.testing.assert_close(mean, (a + b) / 2)
    train("average", "a", "--model-dir", toy / "model", "--name", "half", *work)
    half = load_student(toy / "mean/students/half.pt").hidden.weight
    torch.testing.assert_close(half, (a + from_folder(toy / "model").hidden.weight) / 2)
    assert "different shapes" in train("average", "a", "thin", *work, fails=True)


def test_mining_keeps_tempting_lines_under_their_labels_and_never_guesses_at_a_topical_one(toy, tmp_path):
    from training.cli import all_rows
    from training.files import key_of

    tempting, true, unsure, topical = (f"Our {thing} is made of recycled plastic." for thing in THINGS[:4])
    known = read_records(toy / "data/labelled/claim/dev.jsonl")[0]["text"]
    plain = [f"Order {number} was sent on Monday." for number in range(200)]
    labels = {tempting: False, true: True, unsure: None, known: True}
    write(tmp_path / "labels/everyday-claims.jsonl", [{"key": key_of(t), "claim": so} for t, so in labels.items()])
    (tmp_path / "text").mkdir()
    (tmp_path / "text/page.html").write_text("".join(f"<p>{text}</p>" for text in [*labels, topical]), encoding="utf-8")
    (tmp_path / "text/plain.txt").write_text("\n\n".join(plain), encoding="utf-8")
    work = ["--work", tmp_path / "work"]
    train("rows", "--data", toy / "data", "--own", toy / "data", *work)
    train("mine", tmp_path / "text", "--own", tmp_path, *work)
    mined = {row.text: row.labels["claim"][0] for row in all_rows(tmp_path / "work") if row.source == "everyday"}
    assert (mined.pop(tempting), mined.pop(true)) == (0, 1)
    assert set(mined) <= set(plain)
    assert set(mined.values()) == {0}
    assert len(mined) < len(plain) / 10


def test_mining_can_keep_the_rest_for_teachers_to_answer(toy, tmp_path):
    from training.cli import all_rows

    topical = "Our jacket is made of recycled plastic."
    plain = [f"Order {number} was sent on Monday." for number in range(200)]
    (tmp_path / "text").mkdir()
    (tmp_path / "text/plain.txt").write_text("\n\n".join([topical, *plain]), encoding="utf-8")
    work = ["--work", tmp_path / "work"]
    train("rows", "--data", toy / "data", "--own", toy / "data", *work)
    train("mine", tmp_path / "text", "--own", tmp_path, "--rest", 0.5, *work)
    unlabelled = {row.text for row in all_rows(tmp_path / "work") if row.source == "everyday" and not row.labels}
    assert topical in unlabelled
    assert 70 < len(unlabelled) < 130


def test_imitations_are_new_unlabelled_sentences_and_follow_the_seed(toy, tmp_path):
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    from training.cli import all_rows

    tokenizer = Tokenizer.from_file(str(toy / "large/tokenizer.json"))
    size = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    LlamaForCausalLM(LlamaConfig(vocab_size=tokenizer.get_vocab_size(), **size)).save_pretrained(tmp_path / "writer")
    tokenizer.save(str(tmp_path / "writer/tokenizer.json"))
    written = []
    for name in ("first", "second"):
        work = ["--work", tmp_path / name]
        train("rows", "--data", toy / "data", "--own", toy / "data", *work)
        before = all_rows(tmp_path / name)
        train("imitate", "--base", tmp_path / "writer", "--passages", 600, *work)
        written.append(all_rows(tmp_path / name)[len(before) :])
    assert written[0] == written[1] != []
    assert {(row.source, row.split, bool(row.labels)) for row in written[0]} == {("imitation", "pool", False)}
    assert {row.text for row in written[0]}.isdisjoint(row.text for row in before)


def test_an_imitation_keeps_only_whole_sentences():
    from training.imitate import whole_sentences

    passage = " and so it ends. Our cups are paper.\n\n* **Lining:** recycled wool\n\nWe hope that by 2030 we"
    assert whole_sentences(passage) == ["Our cups are paper.", "Lining: recycled wool"]


def test_mining_an_empty_folder_says_so(toy, tmp_path):
    assert "holds no text" in train("mine", tmp_path, "--work", toy / "work", fails=True)


def test_a_model_teaches_a_narrower_copy_of_itself(toy):
    from training.export import from_folder

    work = ["--work", toy / "again"]
    train("rows", "--data", toy / "data", "--own", toy / "data", *work)
    train("ask", "--model-dir", toy / "model", *work)
    assert train("ask", "--model-dir", toy / "model", *work).startswith("0 new")
    shape = ["--inner", 24, "--attention-heads", 1]
    schedule = ["--epochs", 2, "--tokens", 2048, "--rate", 2e-3, "--word-rate", 1e-3, "--pool-share", 0.5]
    train("distil", "--start", toy / "model", *shape, *schedule, *work)
    train("calibrate", *work)
    train("export", "--out", toy / "narrow", *work)
    narrow = from_folder(toy / "narrow").shape
    assert (narrow.inner, narrow.attention_heads, narrow.head_width) == (24, 1, 16)
    unseen = read_records(toy / "data/labelled/claim/dev.jsonl")
    assert claims(toy / "narrow", [row["text"] for row in unseen]) == [row["label"] for row in unseen]


@pytest.mark.parametrize("seed", range(3))
def test_narrowing_loses_nothing_where_units_and_heads_are_copies(toy, seed):
    import torch

    from training.fitting import Corpus, predict
    from training.shrink import narrowed
    from training.student import load_student

    student = load_student(toy / "work/students/student.pt")
    (layer,) = student.layers
    order = torch.randperm(48, generator=torch.Generator().manual_seed(seed))
    with torch.no_grad():
        for weights in (layer.up.weight, layer.up.bias):
            weights[order[24:]] = weights[order[:24]]
        for weights in (layer.qkv.weight, layer.qkv.bias):
            by_head = weights.unflatten(0, (3, 2, 16))
            by_head[:, 1] = by_head[:, 0]
    texts = [sentence("Our", thing, quality) for thing in THINGS for quality in GREEN + PLAIN]
    narrow = narrowed(student, texts, inner=24, attention_heads=1)
    before, after = (predict(each, Corpus(each.tokenizer, texts))[0] for each in (student, narrow))
    np.testing.assert_allclose(after.cpu(), before.cpu(), atol=0.2)


def test_fine_tuning_the_shipped_model_follows_corrections_and_keeps_the_rest(tmp_path):
    corrections = {"Our jacket is eco-friendly.": False, "The stool is cut from storm-felled elm.": True}
    kept = {"We cut our emissions by 40% since 2019.": True, "Delivery takes three working days.": False}
    write(
        tmp_path / "mine.jsonl",
        [{"text": text, "lang": "en", "claim": is_claim} for text, is_claim in corrections.items()],
    )
    train("fine-tune", tmp_path / "mine.jsonl", "--out", tmp_path / "tuned", "--anchors", 300, "--epochs", 8)
    assert claims(tmp_path / "tuned", [*corrections, *kept]) == [*corrections.values(), *kept.values()]


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "holds no corrections"), ("text,claim\n", "line 1: not JSON"), ('{"text": "Hi", "claim": "no"}', "row 1")],
)
def test_bad_corrections_are_named_and_write_nothing(tmp_path, content, message):
    (tmp_path / "mine.jsonl").write_text(content, encoding="utf-8")
    assert message in train("fine-tune", tmp_path / "mine.jsonl", "--out", tmp_path / "tuned", fails=True)
    assert not (tmp_path / "tuned").exists()
