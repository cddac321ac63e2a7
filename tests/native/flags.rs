//! The flags that change the code generated.

use crate::{NONE, changes, facts, gate};

fn make(lines: &str) -> String {
    format!("$ make\n{lines}\n")
}

#[test]
fn a_compile_line_gives_each_aspect_of_its_language() {
    let lines = "[1/3] ccache /usr/bin/g++-13 -I/a -Wall -O2 -O3 -DNDEBUG -DX=1 -std=c++17 -march=haswell \
        -ffast-math -D_GLIBCXX_USE_CXX11_ABI=0 -flto=8 -MD -MT a.o -o a.o -c a.cpp\n\
        cd sub && /opt/llvm/bin/clang++ -x hip --offload-arch=gfx90a -mllvm -mfoo -O1 -c k.cpp\n\
        libtool: compile:  gcc -c b.c -Os -o b.o\n\
        gfortran -fdefault-real-8 m.f90 -o m";
    assert_eq!(
        facts(&make(lines), "compile-flag"),
        [
            "C optimisation -Os",
            "CXX ABI -D_GLIBCXX_USE_CXX11_ABI=0",
            "CXX CPU -march=haswell",
            "CXX debug -DNDEBUG",
            "CXX maths -ffast-math",
            "CXX optimisation -O3 -flto",
            "CXX standard -std=c++17",
            "Fortran ABI -fdefault-real-8",
            "HIP optimisation -O1"
        ]
    );
}

#[test]
fn trials_advice_links_and_other_programs_give_none() {
    let lines = "/usr/bin/cc -O2 -o CMakeFiles/cmTC_1.dir/src.c.o -c src.c\n\
        note: try gcc -O2 -c a.c\ngcc -O2 a.o -o app\n/usr/bin/install -O2 -c a.c /usr/src\n\
        make: *** [a] Error 1";
    assert_eq!(facts(&make(lines), "compile-flag"), NONE);
}

#[test]
fn paths_order_and_more_files_are_no_drift() {
    let old = make("g++ -O2 -mavx2 -mfma -I/a -c a.cpp");
    assert_eq!(
        gate(&old, &make("g++ -mfma -I/b -mavx2 -O2 -c b.cpp\ng++ -O2 -mavx2 -mfma -c c.cpp")),
        "pass"
    );
    assert_eq!(gate(&old, &make("g++ -O2 -mavx2 -mfma -ffast-math -c a.cpp")), "drift");
}

#[test]
fn a_line_that_differs_from_the_last_in_one_flag_or_its_language_is_read() {
    let lines = "/bin/cc -O2 -c a.c -o a.o\n/bin/cc -O2 -c b.c -o b.o\n/bin/cc -O2 -c c.c -o c.o -mavx2\n\
        /bin/cc -O2 -c d.cc -o d.o";
    assert_eq!(
        facts(&make(lines), "compile-flag"),
        ["C CPU none; -mavx2", "C optimisation -O2", "CXX optimisation -O2"]
    );
    let gpu =
        |number| format!("/bin/nvcc -gencode arch=compute_{number},code=sm_{number} -c a.cu\n");
    assert_eq!(facts(&make(&[80, 80, 90].map(gpu).concat()), "gpu-target"), ["sm_80", "sm_90"]);
}

#[test]
fn a_build_that_failed_early_has_not_lost_the_flags_of_later_files() {
    let (first, both) = ("cc -O2 -c a.c", "cc -O2 -c a.c\ncc -O0 -mavx2 -c b.c");
    let how = |new: &str| changes(&make(&format!("{both}\n$ ls\na.o")), &make(new), "compile-flag");
    assert_eq!(how(&format!("{first}\n$ ls\na.o")), ["C CPU removed", "C optimisation changed"]);
    let failed = format!("{first}\nmake: *** [a.o] Error 1");
    assert_eq!(how(&failed), ["C CPU unknown", "C optimisation unknown"]);
}

#[test]
fn a_variable_is_compared_with_itself_and_not_with_a_compile_line() {
    let export = |flags| format!("$ export CFLAGS=\"{flags}\"\n");
    let how = |new: &str| changes(&export("-O2 -I/a"), new, "compile-flag");
    assert_eq!(how(&export("-I/b -O2 -ffast-math")), ["CFLAGS maths added"]);
    assert_eq!(
        how(&export("$CFLAGS -march=native")),
        ["CFLAGS CPU added", "CFLAGS optimisation unknown"]
    );
    assert_eq!(how(&(export("-O2") + &make("cc -O2 -O3 -c a.c"))), ["C optimisation unknown"]);
}
