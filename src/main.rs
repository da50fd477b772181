/// The system's allocator hands a crowded frame's meshes back to the kernel after every frame.
#[cfg(feature = "editor")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    greenroom::cli::main()
}
