# Joins the graphs of the linked repositories. Written by `kb ci init --hub`, and yours to edit.
kb-hub:
  # From .gitlab/kb.yml.
  extends: .kb
  rules:
    - if: $CI_COMMIT_BRANCH == "%{source}" && $CI_PIPELINE_SOURCE != "push"
  resource_group: kb-hub
  script:
    - |
      # Only this forge gets the token, and git reads it from the environment.
      export GIT_CONFIG_GLOBAL="$PWD/.git/kb-gitconfig"
      git config --global "credential.$CI_SERVER_URL.helper" \
        '!f() { echo username=gitlab-ci-token; echo "password=${KB_READ_TOKEN:-$CI_JOB_TOKEN}"; }; f'
      git config --global "url.$CI_SERVER_URL/.insteadOf" "git@$CI_SERVER_HOST:"
      kb projects update --strict || status=$?
      kb graph --json > kb-graph.json
      test "${status:-0}" = 0
  artifacts:
    # One repository that cannot be reached fails the job, and the rest are still served.
    when: always
    paths: [kb-graph.json]
