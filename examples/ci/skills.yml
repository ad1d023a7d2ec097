name: Skills
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
  actions: read
  security-events: write
jobs:
  svc:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: svc
        uses: OWNER/svc@main
        with:
          fail-on: suspicious
      # Code scanning would take the skills that a pull request leaves alone for fixed, so it gets only full scans.
      - if: ${{ !cancelled() && github.event_name == 'push' && steps.svc.outputs.sarif-file != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.svc.outputs.sarif-file }}
          category: svc
