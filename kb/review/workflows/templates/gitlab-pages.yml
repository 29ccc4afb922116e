# Publishes the reviewed knowledge as a site, which may be public. Written by `kb ci init --pages`, and yours to edit.
kb-pages:
  # From .gitlab/kb.yml.
  extends: .kb
  rules:
    - if: $CI_COMMIT_BRANCH == "%{source}"
  resource_group: kb-pages
  script:
    - kb ui --out kb-site
  pages:
    publish: kb-site
  artifacts:
    paths: [kb-site]
