fn main() -> std::process::ExitCode {
    fairmark::main()
}
