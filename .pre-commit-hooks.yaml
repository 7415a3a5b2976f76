# Hooks for https://pre-commit.com. They run the viking on your PATH; set `language: rust` in your
# own configuration to have pre-commit build it instead.
- id: viking-staged
  name: viking doctor (this commit)
  description: Refresh the sidecars, and check what the commit changes or breaks.
  entry: viking doctor --staged --fix
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: viking-doctor
  name: viking doctor
  description: Check the whole store for broken links, secrets and malformed notes.
  entry: viking doctor
  language: system
  pass_filenames: false
  always_run: true
