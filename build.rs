/// The main thread's stack on Linux and macOS. Windows gives only an eighth of this unless it is
/// asked, and the limits on nesting in files and scripts assume more.
const STACK_BYTES: usize = 8 << 20;

fn main() {
    // The demo and the manual are built into the program.
    println!("cargo::rerun-if-changed=projects/tollgate");
    println!("cargo::rerun-if-changed=docs");

    let target = |key| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "windows" {
        let option = if target("ENV") == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={option}{STACK_BYTES}");
    }
}
