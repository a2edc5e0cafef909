site_name: polarity
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            # Types are in the docstrings only where they help a reader, and the constructors
            # that `parameters` writes cannot be seen without running the code.
            docstring_options: {warn_missing_types: false, warn_unknown_params: false}
            heading_level: 3
            show_root_heading: true
            show_source: false
markdown_extensions:
  - pymdownx.superfences
  - toc: {permalink: true}
validation:
  omitted_files: warn
  anchors: warn
  unrecognized_links: warn
nav:
  - index.md
  - Tutorials: [tutorial-analyst.md, tutorial-researcher.md, tutorial-plugin.md, choosing.md]
  - Your texts: [general.md, meaning.md, summary.md, aspects.md, privacy.md, models.md, data.md, columns.md]
  - Comparing methods: [evaluation.md, fairness.md, ageing.md, behaviour.md, why.md, reports.md, corpora.md, plugins.md]
  - Methods: [methods.md, text.md, vectors.md, neural.md, ratings.md, lexicons.md]
  - Measurements: [results.md, ablations.md, speed.md]
  - Reference: [api.md, licences.md, architecture.md]
