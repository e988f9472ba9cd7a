//! The `crownhead` program.

fn main() -> std::process::ExitCode {
    crownhead::cli::main()
}
