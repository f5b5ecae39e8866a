//! Fields of binary files, read without ever passing the end.

pub struct Bytes<'a> {
    all: &'a [u8],
    position: usize,
}

impl<'a> Bytes<'a> {
    pub fn new(all: &'a [u8]) -> Self {
        Self { all, position: 0 }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.all[self.position..]
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        let array = *self.rest().first_chunk().ok_or_else(|| self.cut_off())?;
        self.position += N;
        Ok(array)
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8], String> {
        let taken = self.rest().get(..length).ok_or_else(|| self.cut_off())?;
        self.position += length;
        Ok(taken)
    }

    pub fn after(mut self, length: usize) -> Result<Self, String> {
        self.take(length)?;
        Ok(self)
    }

    /// A number of up to four bytes.
    pub fn big_endian(&mut self, length: usize) -> Result<usize, String> {
        Ok(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// Little-endian, as everything in a map is.
    pub fn int(&mut self) -> Result<i32, String> {
        self.array().map(i32::from_le_bytes)
    }

    /// The bytes up to the next NUL.
    pub fn text(&mut self) -> Result<&'a [u8], String> {
        let rest = self.rest();
        let length = memchr::memchr(0, rest).ok_or_else(|| self.cut_off())?;
        self.position += length + 1;
        Ok(&rest[..length])
    }

    /// A count of `things` that take at least `size` bytes each.
    pub fn count(&mut self, things: &str, size: usize) -> Result<usize, String> {
        let (position, count) = (self.position, self.int()?);
        let left = self.rest().len();
        usize::try_from(count).ok().filter(|&count| count <= left / size).ok_or_else(|| {
            format!("byte {position} promises {count} {things}, but only {left} bytes follow")
        })
    }

    fn cut_off(&self) -> String {
        format!("it is cut off at byte {}", self.all.len())
    }
}
