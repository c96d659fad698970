package sandbox

import (
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
)

// threadVariables size the thread pools of common runtimes and numerical libraries.
var threadVariables = []string{
	"GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS",
	"NUMBA_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS", "UV_THREADPOOL_SIZE",
}

// userName is that of every confined program.
const userName = "bot"

// environment returns all that a program finds in its environment.
func environment(spec Spec, scratch string) []string {
	values := map[string]string{"PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8", "USER": userName, "LOGNAME": userName}
	scratchNames := []string{"TMPDIR", "HOME"}
	switch runtime.GOOS {
	case "windows":
		values["PATH"] = os.Getenv("PATH")
		values["SYSTEMROOT"] = os.Getenv("SYSTEMROOT")
		values["USERNAME"] = userName
		scratchNames = append(scratchNames, "TMP", "TEMP", "USERPROFILE")
	case "darwin":
		values["PATH"] = "/opt/homebrew/bin:" + values["PATH"]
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
