# Sourced by .ci/run. Installs actionlint, and names it so that its test cannot skip.

if ! SVC_TEST_ACTIONLINT=$(command -v actionlint); then
  actionlint_home="$PWD/node_modules/.cache/actionlint"
  micromamba create -y -q -p "$actionlint_home" --override-channels -c conda-forge actionlint
  SVC_TEST_ACTIONLINT="$actionlint_home/bin/actionlint"
fi
export SVC_TEST_ACTIONLINT
