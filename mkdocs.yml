site_name: synthlang
site_description: Synthetic languages for controlled NLP experiments
# The pages then also open from the disk, with no server.
use_directory_urls: false

theme:
  name: material
  font: false
  features: [navigation.tabs, navigation.footer, search.highlight]

extra_css: [site.css]

markdown_extensions:
  - tables
  - toc: { permalink: true, toc_depth: 3 }
  - pymdownx.highlight
  - pymdownx.superfences

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home:
      - index.md
      - development.md
  - Tutorials:
      - tutorials/word-order-and-case.md
      - tutorials/impossible-language.md
      - tutorials/own-rule.md
  - Guides:
      - Languages:
          - transform.md
          - languages.md
          - language-files.md
          - patterns.md
          - morphology.md
          - impossible-languages.md
          - check.md
          - statistics.md
      - Corpora:
          - corpora.md
          - parsers.md
          - natural-text.md
          - families.md
          - scale.md
          - folders.md
      - Grammars:
          - grammars.md
          - challenge-sets.md
      - Models:
          - training.md
          - scores.md
          - language-models.md
          - reordering.md
          - experiments.md
      - Python:
          - api.md
          - extending.md
  - Reference:
      - Commands: reference/commands.md
      - Bundled languages: reference/languages.md
      - Rules: reference/rules.md
      - Python API: reference/api.md
      - reference/glossary.md
  - Results:
      - results-translation.md
      - results-language-models.md
      - results-parsing.md
      - performance.md
