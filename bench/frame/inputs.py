"""The benchmarks' inputs: from the corpus where there is one, else from Debian packages and our generators."""
import subprocess
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

PROJECT = Path(__file__).resolve().parent.parent.parent
GENERATORS = PROJECT / "tests" / "oracle"
LIBCLC = Path("/usr/lib/clc/spirv64-mesa3d-.spv")


def output_of(*command: object) -> bytes:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE).stdout


@dataclass
class Inputs:
    folder: Path  # where generated inputs are kept between runs
    programs: Path
    corpus: Optional[Path]

    def made(self, name: str, *command: object) -> Path:
        """A file that holds the command's standard output. It is made once."""
        path = self.folder / name
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            partial = path.with_name(name + ".partial")
            partial.write_bytes(output_of(*command))
            partial.rename(path)
        return path

    def mlir(self, shape: str, functions: int, size: int = 40) -> Path:
        """`shape` is uniform, skewed, nested or tiny."""
        return self.made(f"{shape}-{functions}x{size}.mlir", GENERATORS / "gen-mlir", "--shape", shape,
                         "--functions", functions, "--size", size)

    def stress(self, kind: str, size: int) -> Path:
        return self.made(f"{kind}-{size}.mlir", GENERATORS / "gen-stress", kind, size)

    def shader(self, seed: int, functions: int = 4) -> Path:
        name = f"shader-{seed}x{functions}"
        source = self.made(name + ".comp", GENERATORS / "gen-shader", "--seed", seed, "--functions", functions)
        path = source.with_suffix(".spv")
        if not path.exists():
            output_of("glslangValidator", "-V", "--target-env", "vulkan1.1", source, "-o", path)
        return path

    def replicated(self, module: Path, copies: int) -> Path:
        """The SPIR-V module with that many copies of every function, entry point and export."""
        name = f"{module.stem[:100]}-{zlib.crc32(module.read_bytes()):08x}-x{copies}.spv"
        return self.made(name, self.programs / "bench-replicate", module, copies)

    def can_replicate(self, file: Path) -> bool:
        """Ten copies must stay within SPIR-V's usual id bound."""
        with file.open("rb") as stream:
            header = stream.read(16)
        return header.startswith(b"\x03\x02\x23\x07") and 10 * int.from_bytes(header[12:], "little") < 0x3FFFFF

    def large_spirv(self, size: str = "large") -> dict[str, Path]:
        """A kernel and a shader: "large" ones of over 20 MB, or "medium" ones of about 4 MB."""
        if self.corpus:
            return {kind: self.corpus / "spirv" / size / f"{kind}.spv" for kind in ("kernel", "shader")}
        scale = 4 if size == "large" else 1
        return {"kernel": self.replicated(LIBCLC, 2 * scale), "shader": self.replicated(self.shader(1, 30), 30 * scale)}

    def spirv_sets(self) -> dict[str, list[Path]]:
        """Folders of modules such as a build would optimize together."""
        if not self.corpus:
            return {"generated shaders": [self.shader(seed) for seed in range(1, 61)],
                    "libclc": sorted(LIBCLC.parent.glob("*.spv"))}
        folders = sorted(flags.parent for flags in self.corpus.glob("spirv/*/FLAGS"))
        return {folder.name: sorted(folder.glob("*.spv")) for folder in folders
                if folder.name not in ("medium", "large")}

    def real_mlir(self) -> list[Path]:
        """Compilers' output. Only the corpus has any."""
        return sorted(self.corpus.glob("mlir/real/*.mlir")) if self.corpus else []
