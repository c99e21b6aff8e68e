site_name: synthlang
site_description: Synthetic languages for controlled NLP experiments
# The pages then also open from the disk, with no server.
use_directory_urls: false

theme:
  font: false
  features: [navigation.sections, navigation.footer, search.highlight]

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
  - index.md
  - Recipes:
      - recipes/case-and-order-in-translation.md
      - recipes/case-and-order-in-a-language-model.md
      - recipes/impossible-language.md
      - recipes/without-a-construction.md
      - recipes/dose-sweep.md
      - recipes/new-language-for-an-llm.md
      - recipes/own-rule.md
  - Guides:
      - transform.md
      - languages.md
      - morphology.md
      - patterns.md
      - check.md
      - pairs.md
      - parsers.md
      - families.md
      - grammars.md
      - training.md
      - experiments.md
      - python.md
  - Before you publish:
      - results.md
      - performance.md
      - limits.md
  - Reference:
      - Commands: reference/commands.md
      - Bundled languages: reference/languages.md
      - Rules: reference/rules.md
      - Settings of the trainers: reference/settings.md
      - Study files: reference/study-files.md
      - Challenge records: reference/challenge-records.md
      - Python API: reference/api.md
      - glossary.md
