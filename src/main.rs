use std::process::ExitCode;

fn main() -> ExitCode {
    builddrift::run()
}
