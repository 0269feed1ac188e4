# Both hooks read the index themselves and always run: deleting a file can break a skill that is not staged.
# `verbose` shows the report when the commit passes, as one that only grants a power does.
- id: skillwire
  name: skillwire
  description: Reports what the staged change breaks, and what it lets an agent do. pre-commit builds the binary once.
  entry: skillwire check --staged
  language: rust
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillwire-system
  name: skillwire
  description: The same check, with the skillwire that is on the PATH.
  entry: skillwire check --staged
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
