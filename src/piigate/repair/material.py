"""A project's text, sorted by what a repair may do with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from piigate.errors import InputError
from piigate.gating.separation import Features
from piigate.project import GoldSet, Project
from piigate.repair.judging import Judged
from piigate.repair.loop import Material
from piigate.spans import Document
from piigate.training.corpora import HeldOut, read_source, rehearsal
from piigate.training.examples import OUTSIDE, Corpus
from piigate.training.recipe import SourceEntry


def gather(
    project: Project,
    targets: GoldSet,
    labels: tuple[str, ...],
    more: Sequence[SourceEntry],
    characters: int,
) -> Material:
    """`labels` are the model's. Of each dev or negative set, about `characters` are read."""
    held_out = HeldOut(project)

    def judged(gold: GoldSet, documents: Sequence[Document]) -> Judged:
        known = tuple(label for label in gold.labels if label in labels)
        others = tuple(label for label in labels if label not in known)
        foreign = {label: (OUTSIDE, *labels) for label in gold.labels if label not in labels}
        source = Corpus(documents, unannotated=others, label_map=foreign)
        if gold.entry.partition == "train" and gold.entry.role != "targets":
            source = held_out.removed_from(source)
        return Judged(gold.name, source, known, project.criteria)

    def sample(gold: GoldSet) -> Judged:
        return judged(gold, gold.documents[:: 1 + gold.entry.characters // characters])

    sets = [
        s for s in project.sets.values() if s.name != targets.name and s.entry.role != "analysis"
    ]
    train = [s for s in sets if s.entry.partition == "train"]
    earlier = [
        s for s in train if s.entry.role == "targets" and s.entry.line in (None, targets.entry.line)
    ]
    _refuse_evaluation_text(project, [targets, *earlier])
    ordinary = [s for s in train if s.entry.role != "targets"]
    protected = [
        *(judged(gold, gold.documents).source for gold in ordinary),
        held_out.removed_from(rehearsal(1.0, labels)),
        *(held_out.removed_from(read_source(project, source, labels)) for source in more),
    ]
    return Material(
        targets=[judged(targets, targets.found), *(judged(s, s.documents) for s in earlier)],
        negatives=[sample(gold) for gold in ordinary if gold.entry.role == "negatives"],
        protected=list(_once(protected, targets.found)),
        dev=[sample(gold) for gold in sets if gold.entry.partition == "dev"],
        held_out=held_out.values,
    )


def _refuse_evaluation_text(project: Project, targets: Sequence[GoldSet]) -> None:
    """An absent set is an error too, since the targets cannot be checked against it."""
    ours = {text: f"{t.name} {id}" for t in targets for text, id in Features(t).texts.items()}
    for gold in project.sets.values():
        if gold.entry.partition == "train" or (gold.absent and gold.entry.role == "analysis"):
            continue
        if shared := sorted(ours[text] for text in ours.keys() & Features(gold).texts.keys()):
            raise InputError(
                f"the target {shared[0]} shares text with {gold.name}, in the "
                f"{gold.entry.partition} partition, which may never be trained on. Take it out, "
                "or write other documents that show the same fault."
            )


def _once(sources: Sequence[Corpus], targets: Sequence[Document]) -> Iterator[Corpus]:
    """Each text in the first source that has it. The targets' own text is not to stay as it is."""
    seen = {document.text for document in targets}
    for source in sources:
        yield replace(source, documents=[d for d in source.documents if d.text not in seen])
        seen.update(document.text for document in source.documents)
