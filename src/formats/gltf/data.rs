//! Buffers, views and accessors. Every number of binary data comes through [`Data::accessor`].

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;
use std::path::{Path, PathBuf};

use base64::Engine;
use glam::{DQuat, DVec4};

use super::codes::{BYTE, FLOAT, SHORT, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT};
use super::json::Json;
use super::packed_views;
use crate::error::bail;
use crate::formats::context::Context;
use crate::formats::paths::{unescape_uri, written_path};
use crate::{ErrorKind, Result};

/// Accessors may share their bytes, or have none, so the file's size does not bound what they unpack to.
const MOST_NUMBERS: usize = crate::limits::MAX_ARRAY_NUMBERS;
const MOST_NUMBERS_A_BYTE: usize = 500;
const NUMBERS_ALWAYS_ALLOWED: usize = 1_000_000;

/// Rows of numbers.
#[derive(Default)]
pub struct Rows {
    pub width: usize,
    pub values: Vec<f64>,
}

impl Rows {
    /// The first `N` numbers of each row, and zeros where it has fewer.
    pub fn iter<const N: usize>(&self) -> impl Iterator<Item = [f64; N]> + Clone {
        self.values
            .chunks_exact(self.width.max(1))
            .map(|row| std::array::from_fn(|column| row.get(column).copied().unwrap_or(0.0)))
    }
}

enum View {
    InBuffer(usize, Range<usize>),
    Decoded(Vec<u8>),
}

pub struct Data<'a> {
    pub root: Json<'a>,
    /// A buffer that cannot be read matters only once something uses it.
    buffers: Vec<Result<Cow<'a, [u8]>>>,
    views: Vec<Result<View>>,
    /// How many more numbers may be unpacked.
    allowance: Cell<usize>,
}

impl<'a> Data<'a> {
    pub fn new(
        root: Json<'a>,
        binary: Option<&'a [u8]>,
        file_size: usize,
        folder: &Path,
        context: &mut Context,
    ) -> Self {
        let mut buffers = Vec::new();
        for buffer in root.list("buffers") {
            let bytes = match (buffer.text("uri"), binary) {
                (Some(uri), _) => read_uri(uri, folder, context).map(Cow::from).map_err(|error| buffer.error(error)),
                (None, Some(binary)) => Ok(Cow::from(binary)),
                (None, None) => Err(buffer.error("it has no `uri`, and the file has no binary chunk")),
            };
            buffers.push(bytes.map_err(|error| error.of_kind(ErrorKind::Unavailable)));
        }
        let size = file_size + buffers.iter().flatten().map(|buffer| buffer.len()).sum::<usize>();
        let allowance = size.saturating_mul(MOST_NUMBERS_A_BYTE).saturating_add(NUMBERS_ALWAYS_ALLOWED);
        let allowance = Cell::new(allowance.min(MOST_NUMBERS));
        let mut data = Self { root, buffers, views: Vec::new(), allowance };
        data.views = data.root.list("bufferViews").iter().map(|view| data.read_view(view)).collect();
        data
    }

    /// Checks a count from the file before anything is sized by it.
    pub fn allow(&self, numbers: usize, owner: &Json) -> Result<()> {
        let left = self.allowance.get().checked_sub(numbers);
        self.allowance.set(left.ok_or_else(|| owner.error("the counts ask for far more data than the file holds"))?);
        Ok(())
    }

    fn read_view(&self, view: &Json) -> Result<View> {
        let packed = view.get("extensions/EXT_meshopt_compression").or(view.get("extensions/KHR_meshopt_compression"));
        let owner = packed.as_ref().unwrap_or(view);
        let reference = owner.need("buffer")?;
        self.root.follow("buffers", &reference)?;
        let index = reference.index()?;
        let start = owner.index_or("byteOffset", 0)?;
        let buffer = self.buffers[index].as_ref().map_err(Clone::clone)?;
        let range = start..start.saturating_add(owner.need("byteLength")?.index()?);
        let Some(bytes) = buffer.get(range.clone()) else {
            return Err(owner.error(format!(
                "it ends at byte {}, but its buffer has only {}",
                range.end,
                buffer.len()
            )));
        };
        let Some(packed) = packed else { return Ok(View::InBuffer(index, range)) };
        let count = packed.need("count")?.index()?;
        let stride = packed.need("byteStride")?.index()?;
        self.allow(count.saturating_mul(stride) / size_of::<f32>(), &packed)?;
        Ok(View::Decoded(packed_views::decode(&packed, bytes, count, stride)?))
    }

    pub fn view(&self, reference: &Json) -> Result<&[u8]> {
        self.root.follow("bufferViews", reference)?;
        Ok(match self.views[reference.index()?].as_ref().map_err(Clone::clone)? {
            View::InBuffer(buffer, range) => &self.buffers[*buffer].as_ref().map_err(Clone::clone)?[range.clone()],
            View::Decoded(bytes) => bytes,
        })
    }

    pub fn accessor(&self, reference: &Json) -> Result<Rows> {
        let accessor = self.root.follow("accessors", reference)?;
        let count = accessor.need("count")?.index()?;
        let width = width_of(&accessor)?;
        let component = Component::of(&accessor)?;
        let mut values = if accessor.get("bufferView").is_some() {
            self.numbers(&accessor, component, count, width)?
        } else {
            self.allow(count.saturating_mul(width), &accessor)?;
            vec![0.0; count * width]
        };
        if let Some(sparse) = accessor.get("sparse") {
            self.replace_rows(&sparse, component, width, &mut values)?;
        }
        component.normalize(&mut values);
        Ok(Rows { width, values })
    }

    fn replace_rows(&self, sparse: &Json, component: Component, width: usize, values: &mut [f64]) -> Result<()> {
        let changes = sparse.need("count")?.index()?;
        let indices = sparse.need("indices")?;
        let rows = self.numbers(&indices, Component::of(&indices)?, changes, 1)?;
        let new_values = self.numbers(&sparse.need("values")?, component, changes, width)?;
        let count = values.len() / width;
        for (row, new) in rows.into_iter().zip(new_values.chunks_exact(width)) {
            let Some(old) = values.chunks_exact_mut(width).nth(row as usize) else {
                return Err(indices.error(format!("row {row} is past the accessor's {count}")));
            };
            old.copy_from_slice(new);
        }
        Ok(())
    }

    fn numbers(&self, owner: &Json, component: Component, count: usize, width: usize) -> Result<Vec<f64>> {
        let reference = owner.need("bufferView")?;
        let bytes = self.view(&reference)?;
        let row_size = width * component.size();
        let stride = self.root.follow("bufferViews", &reference)?.index_or("byteStride", 0)?.max(row_size);
        let start = owner.index_or("byteOffset", 0)?;
        let end = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(start).saturating_add(row_size));
        if end > bytes.len() {
            return Err(owner
                .error(format!("its {count} items end at byte {end}, but its buffer view has only {}", bytes.len())));
        }
        self.allow(count * width, owner)?;
        let rows = (0..count).map(|row| &bytes[start + row * stride..][..row_size]);
        Ok(rows.flat_map(|row| row.chunks_exact(component.size())).map(|bytes| component.read(bytes)).collect())
    }
}

pub fn width_of(accessor: &Json) -> Result<usize> {
    match accessor.text("type") {
        Some("SCALAR") => Ok(1),
        Some("VEC2") => Ok(2),
        Some("VEC3") => Ok(3),
        Some("VEC4") => Ok(4),
        Some("MAT4") => Ok(16),
        _ => Err(accessor.error("its `type` is not one that can be used here")),
    }
}

/// A quaternion of all zeros counts as no rotation.
pub fn unit_quaternion(xyzw: DVec4) -> DQuat {
    xyzw.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

#[derive(Clone, Copy)]
pub struct Component {
    code: usize,
    is_normalized: bool,
}

impl Component {
    pub fn of(owner: &Json) -> Result<Self> {
        match owner.need("componentType")?.index()? {
            code @ (BYTE | UNSIGNED_BYTE | SHORT | UNSIGNED_SHORT | UNSIGNED_INT | FLOAT) => {
                Ok(Self { code, is_normalized: owner.flag("normalized") })
            }
            code => Err(owner.error(format!("{code} is not a component type"))),
        }
    }

    fn size(self) -> usize {
        match self.code {
            BYTE | UNSIGNED_BYTE => 1,
            SHORT | UNSIGNED_SHORT => 2,
            _ => 4,
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        match (self.code, bytes) {
            (BYTE, &[a]) => (a as i8).into(),
            (UNSIGNED_BYTE, &[a]) => a.into(),
            (SHORT, &[a, b]) => i16::from_le_bytes([a, b]).into(),
            (UNSIGNED_SHORT, &[a, b]) => u16::from_le_bytes([a, b]).into(),
            (UNSIGNED_INT, &[a, b, c, d]) => u32::from_le_bytes([a, b, c, d]).into(),
            (_, bytes) => f32::from_le_bytes(bytes.try_into().unwrap_or_default()).into(),
        }
    }

    /// Scales whole numbers that stand for fractions.
    pub fn normalize(self, values: &mut [f64]) {
        if !self.is_normalized {
            return;
        }
        let largest = match self.code {
            BYTE => f64::from(i8::MAX),
            UNSIGNED_BYTE => f64::from(u8::MAX),
            SHORT => f64::from(i16::MAX),
            UNSIGNED_SHORT => f64::from(u16::MAX),
            _ => return,
        };
        for value in values {
            *value = (*value / largest).max(-1.0);
        }
    }
}

pub fn read_uri(uri: &str, folder: &Path, context: &mut Context) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let decoded = data
            .split_once(";base64,")
            .map(|(_, text)| base64::prelude::BASE64_STANDARD_NO_PAD.decode(text.trim_end_matches('=')));
        let Some(Ok(bytes)) = decoded else { bail!("its data URI is not valid base64") };
        return Ok(bytes);
    }
    let Some(path) = file_of_uri(uri, folder, context) else {
        bail!("its URI is on the network, which skelview never uses")
    };
    context.read(&path)
}

/// The file that a URI names, whether or not it exists. Nothing if it names none.
pub fn file_of_uri(uri: &str, folder: &Path, context: &mut Context) -> Option<PathBuf> {
    if uri.starts_with("data:") || uri.trim_start_matches("file://").contains("://") {
        return None;
    }
    // Exporters disagree on whether to escape, and a name may have a real percent sign.
    let [escaped, raw] = [unescape_uri(uri), uri.to_owned()].map(|name| folder.join(written_path(&name)));
    Some(context.find(&escaped).or_else(|| context.find(&raw)).unwrap_or(escaped))
}
