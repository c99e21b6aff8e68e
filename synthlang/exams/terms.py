"""The labels of Universal Dependencies in the words of school grammar."""

import re
from collections.abc import Iterable

from synthlang.display.escaping import code, markdown_text


def _table(text: str) -> dict[str, str]:
    return dict(entry.split(maxsplit=1) for entry in " ".join(text.split()).split("; "))


PARTS_OF_SPEECH = _table(
    """ADJ adjective; ADP preposition; ADV adverb; AUX auxiliary; CCONJ conjunction; DET determiner;
    INTJ interjection; NOUN noun; NUM numeral; PART particle; PRON pronoun; PROPN name;
    PUNCT punctuation mark; SCONJ subordinator; SYM symbol; VERB verb; X unclassified word"""
)
RELATIONS = _table(
    """acl clause that describes a noun; acl:relcl relative clause; advcl adverbial clause;
    advmod adverbial modifier; amod describing adjective; appos phrase in apposition; aux auxiliary;
    aux:pass passive auxiliary; case preposition; cc conjunction; ccomp object clause; clf classifier;
    compound modifier in a compound; compound:prt verb particle; conj later member of a coordination;
    cop linking verb; csubj subject clause; dep added word; det determiner; det:poss possessive determiner;
    det:predet predeterminer; discourse interjection; dislocated dislocated phrase; expl dummy word;
    fixed later word of a set phrase; flat later word of a name; goeswith piece of a split word;
    iobj indirect object; list list item; mark subordinator; nmod prepositional phrase on a noun;
    nmod:poss possessor; nmod:desc title; nmod:unmarked bare noun phrase on a noun; nsubj subject;
    nsubj:pass passive subject; nsubj:outer outer subject; nummod counting numeral; obj direct object;
    obl prepositional phrase; obl:agent agent of a passive; obl:unmarked bare phrase of time or measure;
    orphan remnant of a gapped clause; parataxis loosely joined clause; punct punctuation mark;
    reparandum false start; root main predicate; vocative form of address;
    xcomp complement with no subject of its own"""
)
# For the kinds whose name does not say enough.
SAMPLES = _table(
    """acl a plan *to leave*; acl:relcl the man *who left*; advcl go *if it rains*; advmod *often*, *very*;
    appos Ada, *my aunt*; aux *will*, *have*, *do*; case *in*, *of*; cc *and*, *but*;
    ccomp know *that he left*; compound *coffee* cup; compound:prt give *up*; conj bread *and milk*;
    cop *be* before a noun, adjective or phrase; det *the*, *this*, *some*; det:predet *all* the men;
    expl *there* is, *it* rains; mark *that*, *if*, *by* going; nmod a cup *of tea*;
    nmod:poss *my* cup, *Ada's* cup; obl sleep *in the house*; obl:unmarked left *last week*;
    xcomp want *to go*, seem *happy*"""
)
_FEATURES = _table(
    """Definite definiteness; PronType kind of pronoun; VerbForm verb form; NumType kind of numeral;
    Poss possessive; Reflex reflexive; Evident evidentiality; NounClass noun class; Polite politeness"""
)
_LAYERS = _table("psor possessor; subj subject; obj object; iobj indirect object")
_VALUES = _table(
    """Number=Sing singular; Number=Plur plural; Number=Ptan plural only; Number=Dual dual;
    Person=1 first person; Person=2 second person; Person=3 third person; Tense=Past past;
    Tense=Pres present; Tense=Fut future; Mood=Ind indicative; Mood=Imp imperative; Mood=Sub subjunctive;
    Mood=Cnd conditional; VerbForm=Fin finite; VerbForm=Inf infinitive; VerbForm=Part participle;
    VerbForm=Ger gerund; Voice=Pass passive; Voice=Act active; Aspect=Perf perfect; Aspect=Prog progressive;
    Aspect=Imp imperfective; Definite=Def definite; Definite=Ind indefinite; Polarity=Neg negative;
    Polarity=Pos affirmative; Gender=Masc masculine; Gender=Fem feminine; Gender=Neut neuter;
    Case=Nom nominative; Case=Acc accusative; Case=Dat dative; Case=Gen genitive; Case=Loc locative;
    Case=Ins instrumental; Case=Abl ablative; Case=Erg ergative; Case=Abs absolutive; Case=All allative;
    Case=Com comitative; Case=Ben benefactive; Degree=Pos plain in degree; Degree=Cmp comparative;
    Degree=Sup superlative; Poss=Yes possessive; Reflex=Yes reflexive; PronType=Prs personal;
    PronType=Art article; PronType=Dem demonstrative; PronType=Int interrogative; PronType=Rel relative;
    PronType=Ind indefinite; PronType=Neg negative; PronType=Tot universal; NumType=Card cardinal;
    NumType=Ord ordinal; Evident=Nfh hearsay; Evident=Fh witnessed"""
)
GLOSSES = _table(
    """1 first person; 2 second person; 3 third person; SG singular; PL plural; DU dual;
    NOM nominative (subject); ACC accusative (direct object); DAT dative (indirect object); GEN genitive;
    ERG ergative (subject of a verb with an object); ABS absolutive; LOC locative; INS instrumental;
    ABL ablative; ALL allative; COM comitative; BEN benefactive; OBL oblique; ARG subject or object;
    PST past; PRS present; FUT future; PRF perfect; PFV perfective; IPFV imperfective; PROG progressive;
    PTCP participle; GER gerund; INF infinitive; FIN finite; IND indicative; IMP imperative;
    SBJV subjunctive; COND conditional; PASS passive; NEG negative; Q question; DEF definite;
    INDF indefinite; POSS possessive; PSOR of the possessor; SBJ of the subject; OBJ of the object;
    REL relative clause; ABIL ability; POT possibility; PERM permission; DUB doubt; NEC necessity;
    DEB obligation; M masculine; F feminine; N neuter; CLF classifier; CMPR comparative; SUPL superlative"""
)


def relation_name(label: str) -> str:
    general = label.partition(":")[0]
    if label in RELATIONS or general not in RELATIONS:
        return RELATIONS.get(label, label)
    return f"{RELATIONS[general]} of a special kind"


def feature_name(feature: str) -> str:
    name, _, layer = feature.removesuffix("]").partition("[")
    name = _FEATURES.get(name) or re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return f"{_LAYERS.get(layer, layer)}'s {name}" if layer else name


def value_name(feature: str, value: str) -> str:
    name, _, layer = feature.removesuffix("]").partition("[")
    known = _VALUES.get(f"{name}={value}")
    if known and layer:
        return f"{known} in its {_LAYERS.get(layer, layer)}"
    return known or f"{feature_name(feature)} {value}"


def gloss_meaning(gloss: str) -> str:
    """Spell a gloss out, as `3SG.PST` is "third person, singular, past"."""
    parts = re.findall(r"CL\d+|[123](?=SG|PL|DU)|[^.]+", gloss)
    return ", ".join(
        GLOSSES.get(part) or re.sub(r"^cl(?=\d)", "class ", part.lower().replace("_", " ")) for part in parts
    )


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"


def listed(items: Iterable[str], last: str = "or") -> str:
    *others, final = dict.fromkeys(items)
    return f"{', '.join(others)} {last} {final}" if others else final


def in_plain_words(text: str) -> str:
    """Give a rule's text as Markdown, with words for the labels that it has in backticks."""
    text = re.sub(r"(?<!\S)\*([-']?\w[-\w' ]*)\*(?!\w)", r'"\1"', " ".join(text.split()))
    pieces = re.split(r"(?:\b([Aa])n? )?`([^`]+)`", text)
    plain = markdown_text(pieces[0])
    for article, label, rest in zip(pieces[1::3], pieces[2::3], pieces[3::3]):
        name = markdown_text(known) if (known := _label_name(label)) else code(label)
        plain += (article + with_article(name)[1:] if article else name) + markdown_text(rest)
    return plain


def _label_name(label: str) -> str | None:
    if label.partition(":")[0] in RELATIONS:
        return relation_name(label)
    if found := re.fullmatch(r"([A-Z][a-z]\w*(?:\[\w+\])?)(?:=(\S+))?", label):
        return value_name(found[1], found[2]) if found[2] else feature_name(found[1])
    return PARTS_OF_SPEECH.get(label)
