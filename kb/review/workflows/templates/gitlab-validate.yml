# Checks that every record can be read. Written by `kb ci init`, and yours to edit.
%{setup}

kb-validate:
  extends: .kb
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  script:
    - kb validate HEAD
