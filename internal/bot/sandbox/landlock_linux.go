package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/sandbox/launcher"
)

// The Landlock versions that first restrict these. Seccomp stands in before them.
const (
	landlockTruncate = 3
	landlockSignals  = 6
)

// landlockVersion is the version to rely on, or 0. Like the library, it passes over a version 6
// that lacks the fix for its scoping of signals.
func landlockVersion() int {
	const signalsFixed = 1 << 1
	version, err := ll.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	if errata, err := ll.LandlockGetErrata(); err != nil || errata&signalsFixed == 0 {
		return min(version, landlockSignals-1)
	}
	return version
}

// systemPaths is what every program may read. It leaves out the rest of /usr, where people
// keep projects and databases, and the rest of /etc.
var systemPaths = []string{
	"/bin", "/sbin", "/lib", "/lib32", "/lib64",
	"/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/share",
	"/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec", "/usr/local/share",
	"/nix/store", "/gnu/store",
	"/etc/ld.so.cache", "/etc/ld-musl-*.path", "/etc/localtime", "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf",
	"/etc/crypto-policies", "/etc/java*", "/etc/perl", "/etc/python3*",
	"/etc/mime.types", "/etc/apache*/mime.types", "/etc/httpd/mime.types", "/etc/httpd/conf/mime.types",
	"/usr/local/etc/mime.types", "/usr/local/etc/httpd/conf/mime.types",
	"/dev/zero", "/dev/random", "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu",
}

// realSystemPaths are those of the systemPaths that exist here.
var realSystemPaths = sync.OnceValue(func() []string {
	var paths []string
	for _, pattern := range systemPaths {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		paths = append(paths, disk.RealPaths(matches...)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
})

func readRules(paths ...string) []landlock.Rule {
	var rules []landlock.Rule
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err != nil: // what the arena cannot reach, the program cannot either
		case info.IsDir():
			rules = append(rules, landlock.RODirs(path).IgnoreIfMissing())
		default:
			rules = append(rules, landlock.ROFiles(path).IgnoreIfMissing())
		}
	}
	return rules
}

// ruleset returns the descriptor of a Landlock ruleset, for the caller to close.
func (caps capabilities) ruleset(spec Spec, p *Process, covers []launcher.Cover) (int, error) {
	versions := []landlock.Config{landlock.V1, landlock.V2, landlock.V3, landlock.V4, landlock.V5, landlock.V6}
	config := versions[min(caps.landlock, len(versions))-1]

	rules := readRules(spec.Path)
	for _, cover := range covers {
		rules = append(rules, readRules(cover.With)...)
	}
	readable := slices.Concat(realSystemPaths(), disk.RealPaths(spec.Read...))
	var hidden []string
	if !spec.Builtin {
		hidden = append(installedArenas(readable), secrets(p.scratch)...)
	}
	for _, path := range readable {
		if path == p.source { // a bot's own files may have any name
			rules = append(rules, readRules(path)...)
		} else {
			rules = append(rules, readRulesWithout(path, hidden)...)
		}
	}

	// With a symbolic link, a bot could pass off someone else's socket as its own.
	const never = ll.AccessFSMakeSym | ll.AccessFSMakeChar | ll.AccessFSMakeBlock | ll.AccessFSIoctlDev
	writable := append([]string{p.scratch}, spec.Write...)
	rules = append(rules, landlock.PathAccess(config.HandledAccessFS&^never, writable...), landlock.RWFiles(os.DevNull))

	fd, _, err := config.NewRulesetFD(rules...)
	return fd, err
}
