//! The `catlens` program.

fn main() -> std::process::ExitCode {
    catlens_cli::run(std::env::args_os()).into()
}
