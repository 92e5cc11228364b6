site_name: rstep
site_description: R's model selection in Python
docs_dir: ..
site_dir: ../../.site
exclude_docs: |
  site/
  benchmark/
theme:
  name: readthedocs
  highlightjs: false
validation:
  omitted_files: warn
  anchors: warn
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [../..]
          options:
            docstring_options:
              warn_missing_types: false
              warn_unknown_params: false
            filters: ["!^_"]
            show_bases: false
            separate_signature: true
            show_root_toc_entry: false
            show_source: false
nav:
  - Start here:
      - index.md
      - without-r.md
      - tutorial.md
      - choosing.md
      - cox-analysis.md
  - Port a script:
      - porting.md
      - figures.md
      - r-to-python.md
      - base.md
      - data.md
      - formulas.md
  - Choose a model:
      - other-searches.md
      - subsets.md
      - penalised.md
      - components.md
      - averaging.md
      - cox.md
      - survival-curves.md
      - mixed.md
      - classes.md
      - own-classes.md
      - inference.md
      - diagnostics.md
      - cross-validation.md
      - caret.md
      - roc.md
      - publishing.md
      - reports.md
      - ecosystem.md
  - Check against R:
      - verify.md
      - checks.md
      - ci.md
      - record.md
  - Scale up:
      - dask.md
  - Reference:
      - reference/rstep.md
      - reference/lmerTest.md
      - reference/base.md
      - changelog.md
  - How it works:
      - differences.md
      - parity.md
      - performance.md
      - architecture.md
      - provenance.md
      - contributing.md
