#!/bin/sh
set -eu
last_tag=$(git describe --tags --abbrev=0)
git log --no-merges --format='%h %s' "$last_tag..HEAD"
