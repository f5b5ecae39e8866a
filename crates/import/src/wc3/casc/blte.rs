//! BLTE, in which a storage wraps each file: chunks that are each plain or compressed.

use crate::wc3::format::bytes::Bytes;

/// The contents, if they are at most `limit` bytes long.
pub fn decode(wrapped: &[u8], limit: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Bytes::new(wrapped);
    if bytes.take(4)? != b"BLTE" {
        return Err("it does not lie where the index says".into());
    }
    let mut sizes = vec![wrapped.len().saturating_sub(8)];
    if let header_size @ 1.. = bytes.big_endian(4)? {
        let mut table = Bytes::new(bytes.take(header_size.saturating_sub(8))?);
        let (_flags, chunks) = (table.take(1)?, table.big_endian(3)?);
        let size = |_| Bytes::new(table.take(24)?).big_endian(4);
        sizes = (0..chunks).map(size).collect::<Result<_, _>>()?;
    }
    let mut contents = Vec::new();
    for size in sizes {
        let room = limit - contents.len();
        match bytes.take(size)? {
            [b'N', plain @ ..] if plain.len() <= room => contents.extend_from_slice(plain),
            [b'Z', packed @ ..] => contents.extend(
                miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(packed, room)
                    .map_err(|_| format!("it is damaged, or longer than {limit} bytes"))?,
            ),
            [b'E', ..] => return Err("it is encrypted".into()),
            _ => return Err(format!("it is damaged, or longer than {limit} bytes")),
        }
    }
    Ok(contents)
}
