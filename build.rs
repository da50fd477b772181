fn main() {
    // The demo and the manual are built into the program.
    println!("cargo::rerun-if-changed=projects/tollgate");
    println!("cargo::rerun-if-changed=docs");
}
