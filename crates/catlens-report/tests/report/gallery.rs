//! Writes the samples to `target/tmp/gallery` for a person to look at, and times each format:
//! `cargo test -p catlens-report gallery -- --ignored --nocapture`

use std::{fs, path::Path, time::Instant};

use catlens_report::{Block, Figure};

use crate::samples;

#[test]
#[ignore = "checks nothing; writes files to look at"]
fn gallery() -> std::io::Result<()> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("gallery");
    fs::create_dir_all(folder.join("figures"))?;
    let mut page = samples::page();
    let large = samples::scatter(samples::cloud("", 0..50_000, 20_000).points, &[]);
    page.blocks.push(Block::Figures(vec![large]));
    fs::write(folder.join("report.html"), page.html())?;

    for figure in page.figures() {
        for format in ["svg", "pdf", "png"] {
            let name = format!("{}.{format}", figure.name);
            fs::write(folder.join("figures").join(&name), export(figure, format))?;
            let time_once = |_| {
                let start = Instant::now();
                export(figure, format);
                start.elapsed()
            };
            println!("{name:24} {:.1?}", (0..9).map(time_once).min().unwrap());
        }
    }
    Ok(())
}

fn export(figure: &Figure, format: &str) -> Vec<u8> {
    match format {
        "pdf" => figure.pdf().unwrap(),
        "png" => figure.png().unwrap(),
        _ => figure.svg().into_bytes(),
    }
}
