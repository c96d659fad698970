# shellcheck shell=bash
# Finds or installs the programs that the scripts need. Source it from the
# repository's root.

tools_dir=${XDG_CACHE_HOME:-$HOME/.cache}/dicearena-tools

have() { command -v "$1" >/dev/null 2>&1; }

fail() {
  echo "$0: $*" >&2
  exit 1
}

# apt_install PACKAGE... works as root, or with sudo.
apt_install() {
  have apt-get || return 1
  local as_root=()
  if [ "$(id -u)" != 0 ]; then
    have sudo || return 1
    as_root=(sudo)
  fi
  echo "installing $*" >&2
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

# conda_install PACKAGE installs under $tools_dir, and needs no privileges.
conda_install() {
  have micromamba || return 1
  echo "installing $1" >&2
  micromamba create -y -q -p "$tools_dir/${1%%=*}" -c conda-forge "$1" >/dev/null
}

python_dir=$tools_dir/python

# install_python fills $python_dir with a Python, the package's
# libraries and the tools that check it. With no micromamba, it builds on the python3 that is there.
install_python() {
  local packages=(numpy gymnasium nbclient ipykernel pytest hatchling pip 'ruff==0.16.*' 'mypy==1.20.*')
  [ "$(cat "$python_dir/packages.txt" 2>/dev/null)" != "${packages[*]}" ] || return 0
  echo "installing Python's tools" >&2
  rm -rf "$python_dir"
  if have micromamba; then
    micromamba create -y -q -p "$python_dir" -c conda-forge python=3.10 "${packages[@]}" >/dev/null
  else
    need python3 python3 python3-venv
    python3 -m venv "$python_dir" && "$python_dir/bin/python" -m pip install -q "${packages[@]}"
  fi || fail "Python's tools could not be installed; install micromamba, or Python 3.10 or later with venv"
  echo "${packages[*]}" >"$python_dir/packages.txt"
}

oldest_python_dir=$tools_dir/oldest-python

# install_oldest_python fills $oldest_python_dir with the oldest Python that the package supports.
# With no micromamba it does nothing, and the tests look for python3.9 on PATH.
install_oldest_python() {
  if [ -x "$oldest_python_dir/bin/python3.9" ] || ! have micromamba; then return 0; fi
  echo "installing Python 3.9" >&2
  micromamba create -y -q -p "$oldest_python_dir" -c conda-forge python=3.9 numpy >/dev/null ||
    fail "Python 3.9 could not be installed"
}

# need_hatchling puts the program that builds wheels on PATH, and installs it if need be.
need_hatchling() {
  PATH=$PATH:$python_dir/bin:$tools_dir/hatchling/bin
  have hatchling || conda_install hatchling || {
    echo "installing hatchling" >&2
    python3 -m venv "$tools_dir/hatchling" && "$tools_dir/hatchling/bin/python" -m pip install -q 'hatchling>=1.27'
  } || fail "hatchling, which builds the wheels, could not be installed; install it with pip, and try again"
}

# need PROGRAM PACKAGE... installs Debian's packages unless the program is there.
need() {
  have "$1" || apt_install "${@:2}" || fail "$1 is missing, and could not be installed; install it and try again"
}

find_postgres() {
  local bin
  for bin in "${DICEARENA_TEST_PGBIN:-}" "$(pg_config --bindir 2>/dev/null)" /usr/lib/postgresql/*/bin \
    "$(dirname "$(command -v initdb || echo .)")" "$tools_dir/postgresql/bin"; do
    if [ -x "$bin/initdb" ] && [ -x "$bin/pg_ctl" ]; then
      export DICEARENA_TEST_PGBIN=$bin
      return
    fi
  done
  return 1
}

# PostgreSQL refuses to run as root.
postgres_command() {
  local as_user=()
  [ "$(id -u)" != 0 ] || as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
  (cd / && "${as_user[@]}" "$DICEARENA_TEST_PGBIN/$1" "${@:2}")
}

# start_postgres starts a throw-away server on a private socket, and names it in
# DICEARENA_TEST_DB. The caller must see to stop_postgres.
start_postgres() {
  find_postgres || { { apt_install postgresql || conda_install postgresql; } && find_postgres; } ||
    fail "PostgreSQL is missing, and could not be installed; set DICEARENA_TEST_PGBIN to the folder that holds initdb"
  postgres_dir=$(mktemp -d /tmp/dicearena-pg.XXXXXX)
  [ "$(id -u)" != 0 ] || chown 65534:65534 "$postgres_dir"
  postgres_command initdb -D "$postgres_dir/data" -U arena -A trust -E UTF8 --no-locale --no-sync >/dev/null
  postgres_command pg_ctl -D "$postgres_dir/data" -l "$postgres_dir/log" -w start \
    -o "-c listen_addresses= -k $postgres_dir -c max_connections=300 $*" >/dev/null
  export DICEARENA_TEST_DB="postgres://arena@/postgres?host=$postgres_dir"
}

stop_postgres() {
  [ -n "${postgres_dir:-}" ] || return 0
  postgres_command pg_ctl -D "$postgres_dir/data" -m immediate stop >/dev/null 2>&1 || true
  rm -rf "$postgres_dir"
}
