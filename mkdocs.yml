site_name: boldsift
theme: {name: readthedocs, highlightjs: false}
extra_css: [tables.css]
use_directory_urls: false # so that the built pages open without a server
exclude_docs: |
  *.py
  __pycache__/
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - index.md
  - Learning: [tutorial.md, choosing.md, report.md, explanations.md, examples.md, glossary.md]
  - Your study:
      [inputs.md, preprocessing.md, pipelines.md, papers.md, models.md, clusters.md, python.md]
  - Reference: [config.md, parts.md, outputs.md, methods.md, performance.md]
  - Developing: [contributing.md, adding-a-method.md]
