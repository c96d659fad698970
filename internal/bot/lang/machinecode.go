package lang

import (
	"bytes"
	"cmp"
	"context"
	"debug/buildinfo"
	"encoding/binary"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// headerSize is enough of a program to tell its platform.
const headerSize = 64

func isProgram(f *snapshot.File, head []byte) bool {
	isLibrary := slices.Contains([]string{".so", ".o", ".dll", ".dylib", ".node"}, f.Ext())
	return isMachineCode(head) && !isLibrary
}

// startProgram starts machine code that came with the bot. If that is for another
// machine, it builds any source that came too, as only a stored layout can have.
func startProgram(ctx context.Context, r *Request, b built) (process.Program, error) {
	program := b.entryPath()
	info, err := buildinfo.ReadFile(program)
	if err == nil && info.Path == sdkcopy.Module+"/cmd/dicearena" {
		return process.Program{}, &Failure{"start", r.Shown + " is the arena itself, not a bot"}
	}
	target := platformOf(disk.Head(program, headerSize))
	if target.isThisMachine() {
		_ = os.Chmod(program, 0o555) // an archive of the same version may lack the bit
		return startMachineCode(ctx, r, b)
	}

	source := *r
	source.Kind, source.Entry = Sources(r.Files)
	hasSource := source.Kind.Language() != "" || source.Kind == kindScript
	if hasSource && !r.Lone && buildScriptOf(r.Layout, r.Files) == "" {
		return buildAndStart(ctx, &source)
	}
	return process.Program{}, Unavailablef("%s is a program for %s, and this machine is %s/%s; enter its source, or build it for this machine",
		r.Shown, target, runtime.GOOS, runtime.GOARCH)
}

// startMachineCode starts a compiler's product, or else the entry file, in the bot's folder.
func startMachineCode(_ context.Context, r *Request, b built) (process.Program, error) {
	program := cmp.Or(b.product, b.entryPath())
	p := process.Program{Path: program, Args: []string{program}, Dir: b.dir, Lines: true}
	p.Read = append([]string{program, b.dir}, b.libraries...)
	goInfo, err := buildinfo.ReadFile(program)
	if err == nil {
		p.Env = []string{goMemoryLimit(r.Limits.Memory)}
		// Without go-plugin it cannot speak the SDK's protocol. With it, the running program shows which it speaks.
		p.Lines = !slices.ContainsFunc(goInfo.Deps, func(m *debug.Module) bool { return m.Path == goPlugin })
	}
	return p, nil
}

// A platform is what a program runs on, in Go's names.
type platform struct {
	system string
	// arch is "" for macOS and Windows, which translate programs for other processors.
	arch string
}

// platformOf reads the start of a file. The system is "" if that is no machine code.
func platformOf(head []byte) platform {
	startsWith := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case len(head) < headerSize:
		return platform{}
	case startsWith("\x7fELF"):
		return elfPlatform(head)
	case startsWith("\xcf\xfa\xed\xfe"), startsWith("\xca\xfe\xba\xbe\x00\x00\x00\x02"):
		return platform{system: "darwin"}
	case startsWith("MZ") && bytes.IndexByte(head, 0) >= 0:
		return platform{system: "windows"}
	}
	return platform{}
}

var elfProcessors = map[uint16]string{3: "386", 40: "arm", 62: "amd64", 183: "arm64", 243: "riscv64"}

// elfPlatform takes an ELF program to be for this system, if this is one of those that use the format.
func elfPlatform(head []byte) platform {
	p := platform{system: runtime.GOOS, arch: elfProcessors[binary.LittleEndian.Uint16(head[18:])]}
	if p.system == "darwin" || p.system == "windows" {
		p.system = "linux"
	}
	return p
}

func isMachineCode(head []byte) bool { return platformOf(head).system != "" }

func (p platform) isThisMachine() bool {
	return p.system == runtime.GOOS && (p.arch == "" || p.arch == runtime.GOARCH)
}

func (p platform) String() string {
	if p.arch == "" {
		return p.system
	}
	return p.system + "/" + p.arch
}
