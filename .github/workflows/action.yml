# Runs this repository's Action on the demo island's SQL, as a core's repository would on its own.
name: Action

on:
  pull_request:
    paths: [action.yml, action/**, serverdata/**, .github/workflows/action.yml]

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          sources: serverdata
          fail-on: warning
