use std::path::Path;

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let mut sources =
        Vec::from_iter(root.join("src/c").read_dir().unwrap().map(|it| it.unwrap().path()));
    sources.sort();
    let builder = sources
        .iter()
        .fold(cbindgen::Builder::new().with_config(config), |all, one| all.with_src(one));
    let (mut current, path) = (Vec::new(), root.join("include/greenroom.h"));
    builder.generate().unwrap().write(&mut current);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &current).unwrap();
    }
    let hint = "run UPDATE_DOCS=1 cargo test -p greenroom-runtime header";
    assert!(std::fs::read(path).unwrap() == current, "the header is stale: {hint}");
}
