package sandbox

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// threadVariables size the thread pools of common runtimes and numerical libraries. Left alone, numpy
// would start a thread for each core, and each takes over 100 MB of the memory limit.
var threadVariables = []string{
	"GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS",
	"NUMBA_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS", "UV_THREADPOOL_SIZE",
}

// userName is that of every confined program.
const userName = "bot"

// windowsVariables are those without which programs do not find the parts of Windows, or compilers their own.
var windowsVariables = []string{
	"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE",
	"PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)",
}

// SystemPath returns the folders on a program's PATH, unless [Spec.Env] sets another.
func SystemPath() []string {
	switch runtime.GOOS {
	case "windows": // which has no fixed folders for programs, and finds their libraries by PATH too
		return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), isUnusableOnPath)
	case "darwin":
		return []string{"/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin"}
	}
	return []string{"/usr/local/bin", "/usr/bin", "/bin"}
}

// isUnusableOnPath reports whether a folder would mean another once it is on a program's PATH.
func isUnusableOnPath(dir string) bool {
	return !filepath.IsAbs(dir) || strings.ContainsRune(dir, os.PathListSeparator)
}

// environment returns all that a program finds in its environment.
func environment(spec Spec, scratch string) []string {
	values := map[string]string{"LANG": "C.UTF-8", "USER": userName, "LOGNAME": userName}
	values["PATH"] = strings.Join(SystemPath(), string(os.PathListSeparator))
	scratchNames := []string{"TMPDIR", "HOME"}
	switch runtime.GOOS {
	case "windows":
		for _, name := range windowsVariables {
			values[name] = os.Getenv(name)
		}
		values["USERNAME"] = userName
		scratchNames = append(scratchNames, "TMP", "TEMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA")
	case "darwin":
		values["LANG"] = "en_US.UTF-8"
	}
	for _, name := range threadVariables {
		values[name] = "1"
	}
	for _, entry := range spec.Env {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	for _, name := range slices.Concat(scratchNames, spec.ScratchEnv) {
		values[name] = scratch
	}
	var env []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		env = append(env, name+"="+values[name])
	}
	return env
}
