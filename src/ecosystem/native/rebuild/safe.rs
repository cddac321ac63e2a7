//! The only options and flags from an input that ever reach a build.
//!
//! CMake pastes many values into shell commands, and some options and flags name a program to run
//! or a script to load. So a value passes only if it is known to be plain data.

use crate::ecosystem::native::locks::{GENERATOR, is_compiler};
use crate::ecosystem::native::options::switch;
use crate::text::{base_name, lists, pattern};

/// The value that a trial sets, or why it cannot.
pub fn option(name: &str, value: &str) -> Result<String, &'static str> {
    let is_data_of_cmake = pattern!(concat!(
        "^CMAKE_(?:BUILD_TYPE|CONFIGURATION_TYPES|POLICY_.*|UNITY_BUILD_.*|INSTALL_(?:LIB|BIN)DIR|OSX_DEPLOYMENT_TARGET",
        "|.*_(?:STANDARD|ARCHITECTURES|VISIBILITY_PRESET|RUNTIME_LIBRARY|POSTFIX|FLAGS(?:_[A-Z]+)?))$",
    ));
    let names_code = pattern!(concat!(
        "(?:^|_)(?:CMAKE|EXECUTABLE|EXE|PROGRAM|COMMAND|CMD|LAUNCHER|SCRIPT|FILE|DIR|PATH|ROOT|URL|REPOSITORY",
        "|COMPILER|LINKER|TOOL|BIN|BINARY|CC|CXX|INTERPRETER|EMULATOR|WRAPPER|INCLUDES?)(?:_|$)",
    ));
    let upper = name.to_ascii_uppercase();
    if !pattern!("^[A-Za-z_][A-Za-z0-9_.+-]*$").is_match(name) {
        Err("its name is not plain")
    } else if is_compiler(name) {
        let compiler = pattern!(concat!(
            r"^(?:[a-z0-9_]+-){0,4}(?:cc|c\+\+|gcc|g\+\+|gfortran|(?:amd)?clang(?:\+\+)?|flang|nvcc|hipcc|ic[p]?x|ifx)",
            r"(?:-[0-9.]+)?$",
        ));
        let program = base_name(value);
        let is_here = compiler.is_match(program) && which::which(program).is_ok();
        if is_here { Ok(program.to_owned()) } else { Err("it names no known compiler on PATH") }
    } else if name == GENERATOR {
        let is_here =
            value == "Unix Makefiles" || (value == "Ninja" && which::which("ninja").is_ok());
        if is_here { Ok(value.to_owned()) } else { Err("its program is not on PATH") }
    } else if value.is_empty() || switch(value).is_some() {
        Ok(value.to_owned())
    } else if value.contains(['/', '\\', '<']) {
        Err("it holds a path on that machine; pass it in the command")
    } else if names_code.is_match(&upper) && !is_data_of_cmake.is_match(name) {
        Err("it may name a program or a script; pass it in the command")
    } else if is_data(value, upper.contains("FLAGS")) {
        Ok(value.to_owned())
    } else {
        Err("its value is not plain data; pass it in the command")
    }
}

pub fn are_flags(value: &str) -> bool {
    value.split_whitespace().all(is_flag)
}

/// Where a list is pasted into a command, each further item starts another.
fn is_data(value: &str, holds_flags: bool) -> bool {
    let is_word =
        |word: &str| !holds_flags && pattern!("^[A-Za-z0-9_][A-Za-z0-9_.,:+=-]*$").is_match(word);
    let mut further = value.split(';').skip(1).filter_map(|item| item.split_whitespace().next());
    value.split([';', ' ']).filter(|it| !it.is_empty()).all(|word| is_word(word) || is_flag(word))
        && further.all(|word| {
            which::which(word).is_err()
                && !lists("eval exec source command kill trap", word)
                && !word.contains('=')
        })
}

fn is_flag(word: &str) -> bool {
    let known = pattern!(concat!(
        r"^-(?:[OgDUfml][A-Za-z0-9_+=,.:-]*|-?std=[a-z0-9+]+|stdlib=[a-z+]+|W[a-z0-9+=-]*|w|G|s|ansi|pipe|pthread|pedantic(?:-errors)?",
        r"|static(?:-[a-z+]+)?|Wl(?:,-(?:z,[a-z]+|O[0-9]|-[a-z-]+))+|-coverage|-?use_fast_math|-?lineinfo",
        r"|-?(?:offload-|gpu-)?arch(?:itecture)?=[a-z0-9_:+-]+|-?(?:fmad|ftz|prec-div|prec-sqrt)=[a-z]+|-expt-[a-z-]+)$",
    ));
    let loads_code =
        pattern!("plugin|^-mllvm|mapper|^-l:|script|wrapper|^-fdump|^-fprofile|^-gcc-");
    let linker = word.strip_prefix("-fuse-ld=");
    known.is_match(word)
        && !loads_code.is_match(word)
        && linker.is_none_or(|it| lists("bfd gold lld mold", it))
}
