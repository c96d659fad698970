package lang

import (
	"bytes"
	"context"
	"debug/buildinfo"
	"encoding/binary"
	"fmt"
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

// Machine code is a program that was compiled elsewhere.
func machineCode() language {
	return language{kind: "program", recognise: isProgram, complete: markEntryExecutable, prepare: prepareProgram}
}

func isProgram(f *snapshot.File, head []byte) bool {
	return systemOf(head) != "" && !slices.Contains([]string{".so", ".o", ".dll", ".dylib", ".node"}, f.Ext())
}

func prepareProgram(ctx context.Context, b *Bot) (process.Program, error) {
	if err := b.runBuildScript(ctx); err != nil {
		return process.Program{}, err
	}
	path := b.entryPath()
	header := disk.Head(path, headerSize)
	system := systemOf(header)
	arch := archOf(header)
	if info, err := buildinfo.ReadFile(path); err == nil && info.Path == sdkcopy.Module+"/cmd/dicearena" {
		return process.Program{}, &Failure{"start", b.Shown + " is the arena itself, not a bot"}
	}
	source, entry := Sources(b.Files)
	hasSource := !b.Lone && b.dir == b.Dir && (source.Language() != "" || source == kindScript)
	if system != runtime.GOOS || arch != "" && arch != runtime.GOARCH {
		if hasSource {
			b.Kind = source
			b.Entry = entry
			return source.language().prepare(ctx, b)
		}
		if arch != "" {
			system += "/" + arch
		}
		return process.Program{}, Unavailablef("%s is a program for %s, and this machine is %s/%s; enter its source, or build it for this machine",
			b.Shown, system, runtime.GOOS, runtime.GOARCH)
	}
	_ = os.Chmod(path, 0o555) // an archive of the same version may lack the bit
	if hasSource {
		b.Notice(fmt.Sprintf("%s plays its compiled program %s, so edits to its source have no effect; remove the program, and the arena builds the source", b.Shown, b.Entry))
	}
	return b.compiledProgram(path), nil
}

// compiledProgram starts machine code in the bot's folder. Without go-plugin it
// cannot speak the SDK's protocol. With it, the running program shows which it speaks.
func (b *Bot) compiledProgram(path string) process.Program {
	p := b.startBinary(path)
	if info, err := buildinfo.ReadFile(path); err == nil {
		p.Env = b.memoryEnv(golang())
		p.Lines = !slices.ContainsFunc(info.Deps, func(m *debug.Module) bool { return m.Path == "github.com/hashicorp/go-plugin" })
	}
	return p
}

// systemOf names the system whose programs start like this, or returns "".
func systemOf(header []byte) string {
	switch {
	case len(header) < headerSize:
		return ""
	case bytes.HasPrefix(header, []byte("\x7fELF")):
		if runtime.GOOS != "darwin" && runtime.GOOS != "windows" {
			return runtime.GOOS
		}
		return "linux"
	case bytes.HasPrefix(header, []byte("\xcf\xfa\xed\xfe")), bytes.HasPrefix(header, []byte("\xca\xfe\xba\xbe\x00\x00\x00\x02")):
		return "darwin"
	case bytes.HasPrefix(header, []byte("MZ")) && bytes.IndexByte(header, 0) >= 0:
		return "windows"
	}
	return ""
}

// archOf names the processor of an ELF program. macOS and Windows translate
// programs for other processors, so for theirs it returns "".
func archOf(header []byte) string {
	if len(header) < headerSize || header[0] != 0x7f {
		return ""
	}
	machine := binary.LittleEndian.Uint16(header[18:])
	return map[uint16]string{3: "386", 40: "arm", 62: "amd64", 183: "arm64", 243: "riscv64"}[machine]
}
