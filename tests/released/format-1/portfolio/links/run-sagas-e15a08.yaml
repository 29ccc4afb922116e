name: Run sagas
between:
  - depot/run-sagas-4be1c0
  - shop/run-sagas-ecdfc2
titles:
  - Run sagas
  - Run sagas
kind: same
score: 1.0
origin: name
evidence:
  - the same title terms
