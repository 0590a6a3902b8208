//! Converts our SVG to PDF and PNG, with the bundled font and no other.

use std::sync::{Arc, LazyLock};

use krilla::{Document, geom::Size, metadata::Metadata, page::PageSettings};
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, fontdb};

use crate::MARK;
use crate::draw::text::font_file;

pub type Failure = Box<dyn std::error::Error>;

const DOTS_PER_INCH: f32 = 300.0;
const POINTS_PER_INCH: f32 = 72.0;
const INCHES_PER_METRE: f32 = 39.37;

pub fn pdf(svg: &str) -> Result<Vec<u8>, Failure> {
    let tree = parse(svg)?;
    let size = Size::from_wh(tree.size().width(), tree.size().height()).ok_or("it has no area")?;
    let mut document = Document::new();
    document.set_metadata(Metadata::new().creator(MARK.into()));
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    surface.draw_svg(&tree, size, SvgSettings::default()).ok_or("its SVG was refused")?;
    surface.finish();
    page.finish();
    document.finish().map_err(|error| format!("{error:?}").into())
}

pub fn png(svg: &str) -> Result<Vec<u8>, Failure> {
    let tree = parse(svg)?;
    let scale = DOTS_PER_INCH / POINTS_PER_INCH;
    let size = tree.size().scale_by(scale).ok_or("it has no area")?.to_int_size();
    let mut pixmap = Pixmap::new(size.width(), size.height()).ok_or("it is too large")?;
    pixmap.fill(Color::WHITE);
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    Ok(encode(&pixmap)?)
}

/// Parses with one unit to the point.
fn parse(svg: &str) -> Result<usvg::Tree, usvg::Error> {
    static FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(font_file())));
        Arc::new(fonts)
    });
    let options =
        usvg::Options { dpi: POINTS_PER_INCH, fontdb: Arc::clone(&FONTS), ..Default::default() };
    usvg::Tree::from_str(svg, &options)
}

/// Writes an opaque image without its alpha channel, which some journals refuse.
fn encode(pixmap: &Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let (pixels, _) = pixmap.data().as_chunks::<4>();
    let rgb: Vec<[u8; 3]> = pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    let per_metre = (DOTS_PER_INCH * INCHES_PER_METRE).round() as u32;
    let density = png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter };

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_pixel_dims(Some(density));
    encoder.add_text_chunk("Software".into(), MARK.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb.as_flattened())?;
    writer.finish()?;
    Ok(file)
}
