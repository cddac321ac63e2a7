//! The machine that a requirement's markers are held against.

use pep508_rs::{MarkerEnvironment, MarkerEnvironmentBuilder};

/// CPython on Linux, unless `system`, in lower case, names another.
pub fn of(python: &str, system: &str, processor: &str) -> Option<MarkerEnvironment> {
    let minor = python.split('.').take(2).collect::<Vec<_>>().join(".");
    let (os_name, platform_system, sys_platform) = match () {
        () if system.contains("windows") => ("nt", "Windows", "win32"),
        () if system.contains("macos") => ("posix", "Darwin", "darwin"),
        () => ("posix", "Linux", "linux"),
    };
    let markers = MarkerEnvironmentBuilder {
        implementation_name: "cpython",
        implementation_version: python,
        os_name,
        platform_machine: processor,
        platform_python_implementation: "CPython",
        platform_release: "",
        platform_system,
        platform_version: "",
        python_full_version: python,
        python_version: &minor,
        sys_platform,
    };
    markers.try_into().ok()
}
