# Sourced by .ci/run. Starts a PostgreSQL on loopback for the tests, and stops it when the shell ends.

postgres_programs() {
  local found
  found=$(find /usr/lib/postgresql "$postgres_home/conda" -path '*/bin/pg_ctl' 2>/dev/null | sort -V | tail -n 1)
  [ -n "$found" ] && dirname "$found"
}

install_postgres() {
  export DEBIAN_FRONTEND=noninteractive
  # The package would otherwise make a cluster of its own and start it.
  apt-get update -qq &&
    apt-get install -y -qq --no-install-recommends postgresql-common &&
    echo 'create_main_cluster = false' >>/etc/postgresql-common/createcluster.conf &&
    apt-get install -y -qq --no-install-recommends postgresql && return
  micromamba create -y -q -p "$postgres_home/conda" --override-channels -c conda-forge postgresql
}

# PostgreSQL refuses to run as root.
as_postgres() {
  local program="$SVC_TEST_POSTGRES_BIN/$1"
  shift
  if [ "$(id -u)" = 0 ]; then set -- runuser -u postgres -- "$program" "$@"; else set -- "$program" "$@"; fi
  (cd "$postgres_home" && "$@")
}

stop_postgres() {
  if [ -e "$postgres_home/data/postmaster.pid" ]; then as_postgres pg_ctl stop -D data -m immediate -w; fi
  rm -rf "$postgres_home"
}

postgres_home=$(mktemp -d)
trap stop_postgres EXIT
postgres_programs >/dev/null || install_postgres
SVC_TEST_POSTGRES_BIN=$(postgres_programs)
if [ "$(id -u)" = 0 ]; then
  id postgres >/dev/null 2>&1 || useradd --system postgres
  chown postgres "$postgres_home"
fi

postgres_port=$(node -e "const s = net.createServer().listen(0, '127.0.0.1', () => { console.log(String(s.address().port)); s.close(); })")
as_postgres initdb -D data -U postgres -A trust -E UTF8 --no-locale --no-sync >/dev/null
as_postgres pg_ctl start -D data -l log -w \
  -o "-p $postgres_port -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -c max_connections=300"

export SVC_TEST_POSTGRES_BIN
export SVC_TEST_DATABASE_URL="postgres://postgres@127.0.0.1:$postgres_port/postgres"
export SVC_TEST_REQUIRE_POSTGRES=1
