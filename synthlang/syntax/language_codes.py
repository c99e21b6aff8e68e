"""The codes and names of languages. Word lists go by the code, so one language must have just one."""

import re
from difflib import get_close_matches

from synthlang.errors import SettingError

# Each code of ISO 639-1, with its three-letter codes and its English name.
_LANGUAGES = """
    aa/aar/afar ab/abk/abkhazian ae/ave/avestan af/afr/afrikaans ak/aka/akan am/amh/amharic an/arg/aragonese
    ar/ara/arabic/arb as/asm/assamese av/ava/avaric ay/aym/aymara az/aze/azerbaijani ba/bak/bashkir
    be/bel/belarusian bg/bul/bulgarian bi/bis/bislama bm/bam/bambara bn/ben/bengali bo/bod/tib/tibetan
    br/bre/breton bs/bos/bosnian ca/cat/catalan ce/che/chechen ch/cha/chamorro co/cos/corsican cr/cre/cree
    cs/ces/cze/czech cu/chu cv/chv/chuvash cy/cym/wel/welsh da/dan/danish de/deu/ger/german dv/div/dhivehi
    dz/dzo/dzongkha ee/ewe el/ell/gre/greek en/eng/english eo/epo/esperanto es/spa/spanish
    et/est/estonian/ekk eu/eus/baq/basque fa/fas/per/persian/pes/farsi ff/ful/fulah fi/fin/finnish
    fj/fij/fijian fo/fao/faroese fr/fra/fre/french fy/fry/frisian ga/gle/irish gd/gla gl/glg/galician
    gn/grn/guarani gu/guj/gujarati gv/glv/manx ha/hau/hausa he/heb/hebrew hi/hin/hindi ho/hmo
    hr/hrv/croatian ht/hat/haitian hu/hun/hungarian hy/hye/arm/armenian hz/her/herero ia/ina/interlingua
    id/ind/indonesian ie/ile/interlingue ig/ibo/igbo ii/iii ik/ipk/inupiaq io/ido is/isl/ice/icelandic
    it/ita/italian iu/iku/inuktitut ja/jpn/japanese jv/jav/javanese ka/kat/geo/georgian kg/kon/kongo
    ki/kik/kikuyu kj/kua/kuanyama kk/kaz/kazakh kl/kal/kalaallisut km/khm/khmer kn/kan/kannada ko/kor/korean
    ks/kas/kashmiri ku/kur/kurdish kv/kom/komi kw/cor/cornish ky/kir/kirghiz la/lat/latin
    lb/ltz/luxembourgish lg/lug/ganda li/lim/limburgan ln/lin/lingala lo/lao lt/lit/lithuanian lu/lub
    lv/lav/latvian/lvs mg/mlg/malagasy mh/mah/marshallese mi/mri/mao/maori mk/mkd/mac/macedonian
    ml/mal/malayalam mn/mon/mongolian mr/mar/marathi ms/msa/may/malay/zsm mt/mlt/maltese my/mya/bur/burmese
    na/nau/nauru nb/nob/bokmaal nd/nde ne/nep/nepali ng/ndo/ndonga nl/nld/dut/dutch nn/nno/nynorsk
    no/nor/norwegian nr/nbl nv/nav/navajo ny/nya/nyanja oc/oci/occitan oj/oji/ojibwa om/orm/oromo
    or/ori/oriya os/oss/ossetian pa/pan/panjabi pi/pli/pali pl/pol/polish ps/pus/pushto pt/por/portuguese
    qu/que/quechua rm/roh/romansh rn/run/rundi ro/ron/rum/romanian ru/rus/russian rw/kin/kinyarwanda
    sa/san/sanskrit sc/srd/sardinian sd/snd/sindhi se/sme sg/sag/sango sh/hbs si/sin/sinhala
    sk/slk/slo/slovak sl/slv/slovenian/slovene sm/smo/samoan sn/sna/shona so/som/somali sq/sqi/alb/albanian
    sr/srp/serbian ss/ssw/swati st/sot/sotho su/sun/sundanese sv/swe/swedish sw/swa/swahili ta/tam/tamil
    te/tel/telugu tg/tgk/tajik th/tha/thai ti/tir/tigrinya tk/tuk/turkmen tl/tgl/tagalog tn/tsn/tswana
    to/ton/tonga tr/tur/turkish ts/tso/tsonga tt/tat/tatar tw/twi ty/tah/tahitian ug/uig/uighur
    uk/ukr/ukrainian ur/urd/urdu uz/uzb/uzbek ve/ven/venda vi/vie/vietnamese vo/vol wa/wln/walloon
    wo/wol/wolof xh/xho/xhosa yi/yid/yiddish yo/yor/yoruba za/zha/zhuang zh/zho/chi/chinese/cmn/mandarin
    zu/zul/zulu
"""
_CODES = {name: row[:2] for row in _LANGUAGES.split() for name in row.split("/")}
# What people type for a language, which is mostly its country's code. `kr` is left to Kanuri's `kau`.
_MISTAKES = dict(
    pair.split(":")
    for pair in """
    jp:ja jap:ja kr:ko sp:es esp:es cn:zh cz:cs dk:da gr:el ua:uk vn:vi il:he iw:he ir:fa rs:sr us:en gb:en
    """.split()
)
# Thousands of languages have only three letters. A doubled letter, as in `xx`, stands for any language.
_UNLISTED = re.compile(r"[a-z]{3}|([a-z])\1")


def language_code(lang: str) -> str:
    """Give a language's short code, such as `en` for `en_GB`, `eng` or `English`. Refuse what names none."""
    name = re.split("[-_ ]", lang.strip().lower())[0]
    if name in _CODES:
        return _CODES[name]
    if name not in _MISTAKES and _UNLISTED.fullmatch(name):
        return name
    nearest = get_close_matches(name, _CODES, n=1, cutoff=0.8) if len(name) > 3 else []
    meant = _CODES[nearest[0]] if nearest else _MISTAKES.get(name)
    cause = "is the code of Kanuri, which is 'kau' here" if name == "kr" else "is not the code of a language"
    guess = f"Did you mean {meant!r}? " if meant else ""
    raise SettingError(
        f"The source language {lang!r} {cause}.\n"
        f"{guess}Give an ISO 639 code, such as 'de' or 'grc', or 'xx' for a language that has none."
    )
