"""Word-order distances from English, and how far a fitted language closes them."""

import tempfile
from pathlib import Path

from measure import data_folder

import synthlang
from synthlang import order_distance, statistics

english = list(synthlang.read(data_folder() / "ewt/test.conllu.xz"))
measured = statistics(english)
for code in ("fr", "de", "ar", "ko", "hi", "ja"):
    target = list(synthlang.read(data_folder() / f"ud/{code}.conllu.xz"))
    half = len(target) // 2
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "fitted.toml").write_text(synthlang.fit(target[:half]), encoding="utf-8")
        outs = list(synthlang.transform(english, synthlang.Language.load(Path(scratch, "fitted.toml"))))
    assert [len(out.words) for out in outs] == list(map(len, english))
    held_out = statistics(target[half:])
    before = order_distance(measured, held_out)
    after = order_distance(statistics(out.to_conllu() for out in outs), held_out)
    whole = order_distance(measured, statistics(target))
    print(
        f"{code}: whole {whole:.3f}; second half {before:.3f}, fitted {after:.3f}: ratio {after / before:.2f}"
    )
