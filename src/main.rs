//! The `skillwire` command.

/// A scan allocates from every core at once, and musl, which the Linux releases use, has one lock for that.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    skillwire::run(std::env::args_os())
}
