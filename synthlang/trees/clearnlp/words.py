"""The English words that decide how a ClearNLP tree becomes a UD tree. All are in lower case."""

import re


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FORMS = {
    "be": "am is are was were be been being 's ’s s 'm ’m m 're ’re re r ai",
    "have": "'ve ’ve ve",
    "will": "'ll ’ll ll",
    "would": "'d ’d",
}
LEMMAS = {form: lemma for lemma, forms in _FORMS.items() for form in forms.split()}
PERFECT_CLITICS = _set("'s ’s 'd ’d")

# By the label that the whole takes. `same` keeps the parser's.
_FIXED = {
    "prep": """because of, instead of, according to, due to, prior to, such as, as of, as for, as to,
        rather than, owing to""",
    "advmod": "as well, of course, more than, less than, fewer than, up to, kind of, sort of, all but",
    "mark": "so that, as if, as though",
    "same": "each other, one another",
}
FIXED = {tuple(pair.split()): label for label, pairs in _FIXED.items() for pair in pairs.split(",")}
AS_WELL_AS = ("as", "well", "as")

TO, EXPLETIVE, RELATIVE = _set("to na ta"), "it", "that"
EMOTICON = re.compile(r"[:;=]-?[()dp]+|<3|\^_*\^")
FREE_RELATIVES = _set("what whatever whoever")
PERSONS = _set("me you him her us them")
# These can follow what they report.
SPEAKING = _set(
    """acknowledge add admit agree announce answer argue ask assert beg begin call claim comment complain
    conclude confess continue cry declare demand exclaim explain inquire insist interrupt laugh mention
    murmur mutter note observe plead predict promise protest read recall remark repeat reply report
    respond retort return say scream shout sigh sob state suggest tell think urge warn whisper wonder
    write yell"""
)
# These take a statement or a question as their complement.
REPORTING = SPEAKING | _set(
    """believe decide figure guess hope imagine know learn mean realize remember suppose
    understand"""
)
SEEMING = _set("seem appear happen turn")
MOVING = _set("come go walk run step move fly drive return")
LOCATING = _set("in at on near around")
# The person whom these address is an indirect object.
ADDRESSING = _set(
    """advise allow ask assure convince inform instruct notify permit persuade promise remind teach tell
    urge warn"""
)
# These take an infinitive after their object.
CONTROL_VERBS = ADDRESSING | _set(
    """authorize beg believe cause challenge compel consider direct enable encourage expect find force get
    help inspire instruct intend invite lead like need oblige order prompt request require tempt want wish"""
)
CONTROL_ADJECTIVES = _set(
    "able unable likely unlikely willing unwilling ready sure certain eager apt due about"
)
GIVING = _set("charge email e-mail give mail offer owe pay show trust write")
TITLES = _set(
    """mr mrs ms miss dr doctor prof professor sir lady lord president senator sen rep gov governor judge
    gen general capt captain col colonel lt sgt rev minister secretary chairman king queen prince princess
    pope"""
)
TOUGH_ADJECTIVES = _set("difficult easy hard impossible simple tough")
LINKING = _set("appear feel look seem smell sound taste")
GRADES = _set("good better best bad worse worst right fine")
BARE_INFINITIVE = _set("bid feel have hear help let make notice see watch")
# Adverbs that can be the predicate of a copula, and some that cannot.
PLACES = _set(
    """here there where how why when back out up down in on off over away around home ahead behind inside
    outside abroad nearby near close far together above below upstairs downstairs everywhere"""
)
NO_PREDICATES = _set("not n't n’t nt never also too still just really always now then though however")
# A name that ends or starts with one of these has the syntax of a common noun phrase.
NAME_HEADS = _set(
    """academy administration agency airport army association authority avenue bank bar bay beach board
    bridge building cafe capital center centre church city club co college commission committee company
    conference corp corporation council county court day department district energy force foundation fund
    group hall hill hospital hotel house inc institute island lake library ltd market ministry mountain
    museum network news office park party power press program project restaurant river road school sea
    service society square state station store street system team times union university valley war"""
)
NAME_MODIFIERS = _set("new north south east west northern southern eastern western united great central")
