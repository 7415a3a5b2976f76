//! The `viking` command.

mod cli;
mod json;
mod mcp;

fn main() -> std::process::ExitCode {
    cli::main()
}
