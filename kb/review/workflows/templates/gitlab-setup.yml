.kb:
  image: python:3.12
  stage: test
  needs: []
  inherit:
    default: [tags]
  variables:
    GIT_DEPTH: "0"
    # A reused folder would keep the last job's branches and git settings.
    GIT_STRATEGY: clone
    KB_REQUIREMENT: %{requirement}
  before_script:
    - |
      pip install --quiet -- "${KB_REQUIREMENT:?must say where pip gets kb. Set this CI/CD variable.}"
      git config kb.branch "%{knowledge}"
      git config init.defaultBranch "%{source}"
