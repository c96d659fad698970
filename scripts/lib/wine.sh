# shellcheck shell=bash
# Makes a Windows out of Wine, with Python and Go. Source it after tools.sh.

wine_dir=$tools_dir/wine

install_wine() {
  install_python
  need wine --no-install-recommends wine wine64
  need x86_64-w64-mingw32-ld binutils-mingw-w64-x86-64
  need zip zip
  have micromamba || fail "Python and Go for Windows come from conda-forge; install micromamba"
  # Under Wine 8, Python 3.12 hangs.
  local packages=(python=3.11 numpy 'go=1.26.*')
  [ "$(cat "$wine_dir/packages.txt" 2>/dev/null)" != "${packages[*]}" ] || return 0
  echo "installing Python and Go for Windows" >&2
  rm -rf "$wine_dir"
  mkdir -p "$wine_dir"
  CONDA_OVERRIDE_WIN=10 micromamba create -y -q -p "$wine_dir/conda" --platform win-64 -c conda-forge "${packages[@]}" >/dev/null
  add_go_command
  # conda puts libraries in pure Python where Linux has them.
  rm -rf "${wine_dir:?}/conda/lib"
  for library in pip gymnasium farama_notifications cloudpickle typing_extensions; do
    find "$(tools_libraries)" -maxdepth 1 -iname "$library*" -exec cp -R {} "$wine_dir/conda/Lib/site-packages/" ';'
  done
  in_wine winecfg -v win10
  # numpy calls functions that only Microsoft's C library has, which lies beside Python.
  in_wine reg add 'HKCU\Software\Wine\AppDefaults\python.exe\DllOverrides' /v ucrtbase /d native,builtin /f >/dev/null
  add_random_numbers
  echo "${packages[*]}" >"$wine_dir/packages.txt"
}

tools_libraries() { "$python_dir/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))'; }

# Go's runtime calls ProcessPrng, which Wine 8 has only under an older name.
add_random_numbers() {
  printf '%s\n' 'LIBRARY bcryptprimitives.dll' EXPORTS 'ProcessPrng = advapi32.SystemFunction036' >"$wine_dir/random.def"
  x86_64-w64-mingw32-ld --shared --entry 0 -o "$wine_dir/prefix/drive_c/windows/system32/bcryptprimitives.dll" "$wine_dir/random.def"
}

# The go command deletes files too, so it is built anew, under the version that its compiler expects.
add_go_command() {
  local goroot=$wine_dir/conda/go
  GOFLAGS="${GOFLAGS:-} $(older_deletion)" GOOS=windows GOARCH=amd64 go build -trimpath \
    -ldflags="-s -w -X runtime.buildVersion=$(head -n 1 "$goroot/VERSION")" -o "$goroot/bin/go.exe" cmd/go
}

# older_deletion prints a flag for go build. With it, Go's own library deletes files as it does on the first
# Windows 10: Wine 8 lacks the newer call, and says so in a way that Go does not take for that.
older_deletion() {
  local file
  file=$(go env GOROOT)/src/internal/syscall/windows/at_windows.go
  sed 's/if TestDeleteatFallback {/if true {/' "$file" >"$wine_dir/at_windows.go"
  printf '{"Replace": {"%s": "%s"}}' "$file" "$wine_dir/at_windows.go" >"$wine_dir/overlay.json"
  echo "'-overlay=$wine_dir/overlay.json'"
}

# windows_path PATH gives Wine's name for an absolute path.
windows_path() { echo "Z:${1//\//\\}"; }

# in_wine PROGRAM ARGUMENT... runs a Windows program with none of our variables, and then ends all
# that runs in that Windows. Go there takes its modules from ours.
in_wine() {
  local status=0
  local variables=(
    "PATH=$PATH" "HOME=$HOME" LANG=C.UTF-8 "WINEPREFIX=$wine_dir/prefix" WINEDEBUG=-all
    'WINEDLLOVERRIDES=mscoree,mshtml,winedbg.exe=' "WINEPATH=$(windows_path "$wine_dir/conda/go/bin")"
    "GOMODCACHE=$(windows_path "$(go env GOMODCACHE)")" GOPROXY=off
  )
  # Python fails if one of its streams is a file of Linux's.
  true | env -i "${variables[@]}" timeout 30m wine "$@" 2>&1 | cat || status=$?
  env -i "${variables[@]}" wineserver --kill || true # none may be left
  return $status
}
