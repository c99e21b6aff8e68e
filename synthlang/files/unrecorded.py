from functools import partial

from synthlang.files.migrations import unrecorded_files

of_model, of_run, of_experiment = (
    partial(unrecorded_files, command=name) for name in ("train", "run", "experiment")
)
