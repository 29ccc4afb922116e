# Proposes knowledge after a push, and checks merge requests of code. Written by `kb ci init`, and yours to edit.
%{setup}
    - |
      # git reads the token from the environment, so it is never on disk or in an address.
      git config --replace-all "credential.$CI_SERVER_URL.helper" ""
      git config --add "credential.$CI_SERVER_URL.helper" \
        '!f() { echo username=gitlab-ci-token; echo "password=${KB_PUSH_TOKEN:-$CI_JOB_TOKEN}"; }; f'
      # A fork's pipeline takes the decisions from the project that it wants to merge into.
      git remote set-url origin "${CI_MERGE_REQUEST_PROJECT_URL:-$CI_PROJECT_URL}.git"
      git fetch --quiet --prune origin "+refs/heads/*:refs/remotes/origin/*"

kb-propose:
  extends: .kb
  rules:
    - if: $CI_COMMIT_BRANCH == "%{source}"
  resource_group: kb-propose
  script:
    - |
      export KB_PUSH_TOKEN="${GITLAB_TOKEN:?must be an access token with the api and write_repository scopes.}"
      git config user.name kb
      git config user.email "kb@noreply.$CI_SERVER_HOST"
      kb scan
      kb propose

kb-check:
  extends: .kb
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_TARGET_BRANCH_NAME != "%{knowledge}"
  interruptible: true
  script:
    - |
      # Any branch can read this token, so it is not the one that may push. A fork has neither.
      export GITLAB_TOKEN="${KB_COMMENT_TOKEN:-}"
      kb check --diff "refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" --strict ${GITLAB_TOKEN:+--comment}
