"""`polarity lexicon expand|induce|compare|profile`."""

import argparse
from typing import TYPE_CHECKING, Any

from polarity import languages
from polarity.cli.data import add_reading_options, reading_options, text_options
from polarity.cli.options import add_language_option, check_suffix, file_or_standard_output
from polarity.errors import PolarityError, unknown
from polarity.utils.terminal import note, printable

if TYPE_CHECKING:
    from polarity.lexical.lexicon import Lexicon
    from polarity.text.corpus import Corpus

_NAMES = ("afinn", "afinn-111", "vader", "opinion-lexicon", "senticon", "rusentilex")
_LEXICON = f"a file, or one of {', '.join(_NAMES)}"


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)

    expand = actions.add_parser("expand", help="add synonyms and antonyms from WordNet")
    expand.add_argument("seeds", nargs="?", metavar="LEXICON", help=f"the seeds: {_LEXICON}")
    _add_seeds_and_output(expand)
    add = expand.add_argument
    add("--depth", type=int, metavar="N", help="how many links to follow (default: 2)")
    add("--decay", type=float, metavar="X", help="the valence kept at each link (default: 0.25)")
    add(
        "--sense-share",
        type=float,
        metavar="X",
        help="follow only senses with this share of a word's uses (default: 0.3)",
    )
    add(
        "--links",
        nargs="+",
        choices=["synonym", "antonym", "similar", "derived"],
        help="the kinds of link (default: all)",
    )
    add("--no-paths", action="store_true", help="leave out the path by which each word was reached")

    induce = actions.add_parser("induce", help="learn a lexicon from a corpus")
    add = induce.add_argument
    add("data", metavar="DATA", help="a file or a corpus name; a corpus's test rows are not read")
    add("--by", choices=["pmi", "conjunctions", "embeddings", "labels"], default="pmi")
    add("--seeds", metavar="LEXICON", help=f"{_LEXICON} (default: seven words a side)")
    _add_seeds_and_output(induce)
    add("--extend", metavar="LEXICON", help="add the new words to this lexicon")
    add("--size", type=int, metavar="N", help="the most words to induce (default: 2000)")
    add("--min-count", type=int, metavar="N", help="skip rarer words (default: 5)")
    add("--window", type=int, metavar="N", help="for pmi: how near is near (default: 10 tokens)")
    add("--vectors", metavar="FILE", help="for embeddings (default: trained on DATA)")
    add_language_option(induce)
    add_reading_options(induce)

    compare = actions.add_parser("compare", help="show overlap and disagreement")
    add = compare.add_argument
    add("lexicons", nargs="+", metavar="LEXICON", help=f"two or more: {_LEXICON}")
    add("--show", type=int, default=10, metavar="N", help="disputed words per pair (default: 10)")

    profile = actions.add_parser("profile", help="show how words are used across star ratings")
    add = profile.add_argument
    add("words", nargs="+", metavar="WORD", help="a word, or a phrase in quotes")
    add("--dataset", default="imdb", metavar="DATA", help="a file or a corpus name (default: imdb)")
    add("--plot", metavar="FILE", help="also draw a .png, .svg or .pdf")
    add_reading_options(profile)


def _add_seeds_and_output(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    for side in ("positive", "negative"):
        add(f"--{side}", nargs="+", default=[], metavar="WORD", help=f"{side} seed words")
    add("--added-only", action="store_true", help="write only the new words")
    add(
        "-o",
        "--output",
        type=file_or_standard_output,
        metavar="FILE",
        help="the TSV to write (default: standard output)",
    )


def run(args: argparse.Namespace) -> int:
    check_suffix(getattr(args, "output", None), "TSV", ".xlsx .xls .parquet .json .jsonl")
    actions = {"expand": _expand, "induce": _induce, "compare": _compare, "profile": _profile}
    actions[args.action](args)
    return 0


def _expand(args: argparse.Namespace) -> None:
    from polarity.data.corpora.download import fetch
    from polarity.lexical import wordnet
    from polarity.lexical.induction import default_seeds

    seeds = _seeds(args) or default_seeds(languages.english())
    if seeds.language not in (None, languages.ENGLISH):
        raise PolarityError(f"WordNet is an English dictionary, and {args.seeds} is not in English")
    settings = _given(args, "depth", "decay", "sense_share", "links")
    added, paths = wordnet.expand(seeds, fetch(wordnet.ARCHIVE), **settings)
    if not added:
        note("WordNet links no word to these seeds; a lower --sense-share follows more links")
    _write(args, seeds.entries, added, None if args.no_paths else paths)


def _induce(args: argparse.Namespace) -> None:
    from polarity.data.load import load_texts
    from polarity.lexical import induction
    from polarity.text import detection
    from polarity.text.corpus import Corpus

    seeds, base = _seeds(args), _lexicon(args.extend).entries if args.extend else {}
    for option, owner in (("window", "pmi"), ("vectors", "embeddings")):
        if getattr(args, option) is not None and args.by != owner:
            raise PolarityError(f"--{option} goes with --by {owner}")
    settings = _given(args, "size", "min_count", "window", "language")
    if args.by == "labels":
        if seeds:
            raise PolarityError("--by labels takes no seeds; use --extend to add to a lexicon")
        _write(args, base, _from_labels(args, settings))
        return
    texts = Corpus.of(load_texts(args.data, tell=note, **text_options(args)))
    language = detection.settled(args.language or "auto", texts)
    seeds = seeds or induction.default_seeds(language)
    if args.by == "embeddings":
        induced = induction.by_neighbours(texts, _vectors(args, texts), seeds, **settings)
    else:
        induce: Any = induction.by_pmi if args.by == "pmi" else induction.by_conjunctions
        induced = induce(texts, seeds, **settings)
    _write(args, seeds.entries | base, induced)


def _vectors(args: argparse.Namespace, texts: "Corpus") -> Any:
    from polarity.core.registry import create

    space = {"vectors": args.vectors, "unlabelled": None, "join_particles": False}
    method = create("embedding-lr", language=args.language or "auto", **space)
    return method.gather(texts, None)["word vectors"]


def _from_labels(args: argparse.Namespace, settings: dict[str, Any]) -> "Lexicon":
    from polarity.labels import polarities
    from polarity.lexical.induction import from_labels

    data = _dataset(args.data, reading_options(args))
    if data.parts is not None:
        data = data.take(data.parts != "test")
    places = polarities(data.classes)
    if places is None or not min(places) < 0 < max(places):
        raise PolarityError(f"{data.name} needs good and bad labels; its {data.describe_classes()}")
    placed = list(zip(data.classes, places, strict=True))
    positive, negative = ([label for label, at in placed if at * sign > 0] for sign in (1, -1))
    return from_labels(
        data.texts, data.labels.tolist(), positive=positive, negative=negative, **settings
    )


def _compare(args: argparse.Namespace) -> None:
    from tabulate import tabulate

    from polarity.lexical.comparison import compare, polar_entries

    lexicons = {printable(name): _lexicon(name) for name in args.lexicons}
    overlaps = compare(lexicons)
    sizes = []
    for name, lexicon in lexicons.items():
        signs = [value > 0 for value in polar_entries(lexicon).values()]
        sizes.append([name, len(lexicon), signs.count(True), signs.count(False)])
    pairs = [[o.first, o.second, o.shared, len(o.opposite), o.disagreement] for o in overlaps]
    style: dict[str, Any] = {"intfmt": ",", "floatfmt": ".1%", "missingval": "-"}
    headers = ["lexicon", "entries", "positive", "negative"]
    print(tabulate(sizes, headers, disable_numparse=[0], **style), end="\n\n")
    headers = ["first", "second", "shared", "opposite", "disagreement"]
    print(tabulate(pairs, headers, disable_numparse=[0, 1], **style))
    for overlap in overlaps:
        if disputed := list(overlap.opposite.items())[: max(args.show, 0)]:
            print(f"\n{overlap.first} against {overlap.second}")
            for word, (ours, theirs) in disputed:
                print(printable(f"  {word:24} {ours:+6.2f} {theirs:+6.2f}"))


def _profile(args: argparse.Namespace) -> None:
    from polarity.lexical.profiles import check_plot_name, profile

    if args.plot:
        check_plot_name(args.plot)
    data = _dataset(args.dataset, reading_options(args) | {"stars": args.stars or "keep"})
    found = profile(args.words, data.texts, data.labels, data.classes)
    print(found.table())
    if args.plot:
        found.plot(args.plot)
        note(f"wrote {args.plot}")


def _dataset(source: str, options: dict[str, Any]) -> Any:
    from polarity.data.load import load_dataset

    data = load_dataset(source, **options)
    for line in data.notes:
        note(line)
    return data


def _given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def _seeds(args: argparse.Namespace) -> "Lexicon | None":
    from polarity.lexical.induction import SEED_VALENCE
    from polarity.lexical.lexicon import Lexicon

    positive, negative = (
        [word.strip().lower() for typed in side for word in typed.split(",") if word.strip()]
        for side in (args.positive, args.negative)
    )
    if both := sorted({*positive} & {*negative}):
        raise PolarityError(f"{both[0]!r} is both a positive and a negative seed")
    typed = dict.fromkeys(positive, SEED_VALENCE) | dict.fromkeys(negative, -SEED_VALENCE)
    listed = _lexicon(args.seeds) if args.seeds else Lexicon({})
    return Lexicon(listed.entries | typed, language=listed.language) or None


def _lexicon(source: str) -> "Lexicon":
    """A listed name wins over a file of that name, which `./name` still reaches."""
    from pathlib import Path

    from polarity.data.corpora.catalogue import RESOURCES
    from polarity.data.corpora.download import fetch
    from polarity.lexical import packaged
    from polarity.lexical.lexicon import Lexicon

    installed = {"afinn": packaged.afinn, "afinn-111": packaged.afinn_111, "vader": packaged.vader}
    if source in installed:
        return installed[source]()
    if source in _NAMES:
        return Lexicon.read(fetch(RESOURCES[source].files[0]))
    if not Path(source).exists():
        raise unknown("lexicon or file", source, _NAMES)
    return Lexicon.read(source)


def _write(
    args: argparse.Namespace,
    known: dict[str, float],
    found: "Lexicon",
    notes: dict[str, str] | None = None,
) -> None:
    from polarity.lexical.lexicon import Lexicon

    taken = set(map(str.lower, known))
    added = {word: value for word, value in found.items() if word not in taken}
    lexicon = Lexicon(added if args.added_only else known | added)
    if args.output:
        lexicon.save(args.output, notes)
    else:
        for line in lexicon.to_tsv(notes).splitlines():
            print(*map(printable, line.split("\t")), sep="\t")
    where = f" to {args.output}" if args.output else ""
    note(f"wrote {len(lexicon):,} entries{where}, {len(added):,} of them new")
