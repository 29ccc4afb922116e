- id: kb-check
  name: kb check
  description: Stops a commit that breaks a rule of the team's decisions. Uses the kb that is on PATH.
  entry: hooks/pre-commit
  language: script
  stages: [pre-commit]
  # kb asks git what is staged, and a commit that only deletes files can break a rule too.
  pass_filenames: false
  always_run: true
  # Otherwise "the rules were not checked" would be hidden behind "Passed".
  verbose: true
  minimum_pre_commit_version: 3.2.0
