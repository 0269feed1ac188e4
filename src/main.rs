//! The `skillwire` command.

fn main() -> std::process::ExitCode {
    skillwire::run(std::env::args_os())
}
