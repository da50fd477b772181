//! Decodes the tiles' numbers of a layer or a chunk.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::format::TileData;

/// Decodes exactly `wanted` numbers, row by row.
pub fn decode(
    data: TileData,
    encoding: &str,
    compression: &str,
    wanted: u64,
) -> Result<Vec<u32>, String> {
    let number = |text: &str| {
        text.trim().parse().map_err(|_| format!("`{:.20}` is not a tile's number", text.trim()))
    };
    let tiles = match (data, encoding) {
        (TileData::List(tiles), _) => tiles,
        (TileData::Other(text), "csv") => {
            text.trim().split_terminator(',').map(number).collect::<Result<_, _>>()?
        }
        (TileData::Other(text), "base64") => {
            let bytes = unpacked(&text, compression, wanted * 4 + 4)
                .map_err(|cause| format!("its tiles cannot be unpacked: {cause}"))?;
            bytes.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)).collect()
        }
        (TileData::Other(_), other) => {
            return Err(format!("`{other}` is not one of Tiled's encodings"));
        }
    };
    match (tiles.len() as u64).cmp(&wanted) {
        std::cmp::Ordering::Equal => Ok(tiles),
        std::cmp::Ordering::Less => {
            Err(format!("it has only {} of its {wanted} tiles", tiles.len()))
        }
        std::cmp::Ordering::Greater => Err(format!("it has more than its {wanted} tiles")),
    }
}

fn unpacked(
    text: &str,
    compression: &str,
    most: u64,
) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let packed = STANDARD.decode(String::from_iter(text.split_ascii_whitespace()))?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
        other => return Err(format!("`{other}` is not one of Tiled's compression methods").into()),
    };
    let mut bytes = Vec::new();
    reader.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
