fn main() {
    // The demo is built into the program.
    println!("cargo::rerun-if-changed=projects/tollgate");
}
