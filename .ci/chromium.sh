# Sourced by .ci/run. Installs Debian's Chromium, and names it so that the browser tests cannot skip.

if ! command -v chromium >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-liberation >/dev/null
fi
SVC_TEST_CHROMIUM=$(command -v chromium)
export SVC_TEST_CHROMIUM
