//! Launch files: a kernel's name, its grid, its arguments and perhaps its expected results, as JSON.
//!
//! ```
//! use veriptx::{ir, launch::LaunchFile};
//!
//! let module = ir::text::parse("define ptx_kernel void @k(ptr %out) {\n store i32 7, ptr %out\n ret void\n}")?;
//! let file = LaunchFile::parse(
//!     r#"{"kernel": "k", "grid": [1], "block": [1], "args": [{"name": "out", "buffer": "i32", "len": 1}]}"#,
//! )?;
//! let outcome = ir::exec::run(&module, &file.launch, &Default::default())?;
//! assert_eq!(file.show_buffers(&outcome), r#"{"out": [7]}"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod element;
mod field;
mod npy;

use std::borrow::Cow;
use std::path::Path;

use serde_json::Value;
use veriptx_exec::{Argument, Launch, Outcome};

use self::element::Element;
use self::field::Field;

/// The version of the format. A file that names none has this one.
pub const SCHEMA: u32 = 1;
/// Of all buffers together.
const MAX_BYTES: usize = 2 << 30;
const TOO_LARGE: &str = "the buffers would take more than 2 GiB";

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{message}")]
    Syntax { message: String, line: u32 },
    /// `field` is a path such as `args[2].data[7]`.
    #[error("{field}: {message}")]
    Field { field: String, message: String },
}

#[derive(Clone, Debug)]
pub struct LaunchFile {
    pub launch: Launch,
    /// For each argument that is a buffer.
    elements: Vec<Option<Element>>,
    /// For each argument that `expect` names, if there is an `expect`.
    expected: Option<Vec<Option<Vec<u8>>>>,
    tolerance: f64,
}

/// The first value that is not as expected. The values are JSON.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{buffer}[{index}] is {got}, not {wanted} ({count} of its values differ)")]
#[non_exhaustive]
pub struct Difference {
    pub buffer: String,
    pub index: usize,
    pub got: String,
    pub wanted: String,
    pub count: usize,
}

impl LaunchFile {
    /// The `.npy` files that it names are looked for from the current folder.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_in(text, Path::new(""))
    }

    /// The same, for a file in `folder`.
    pub fn parse_in(text: &str, folder: &Path) -> Result<Self, Error> {
        let json: Value = serde_json::from_str(&quote_non_finite(text)).map_err(|error| Error::Syntax {
            message: format!("this is not JSON: {error}"),
            line: error.line() as u32,
        })?;
        let root = Field::root(&json);
        if let Some(schema) = root.optional("schema").filter(|schema| *schema.value != SCHEMA) {
            return Err(schema.expected(&format!("version {SCHEMA}, the newest that this veriptx reads")));
        }
        root.only(&[
            "schema",
            "kernel",
            "grid",
            "block",
            "cluster",
            "shared_bytes",
            "args",
            "expect",
            "rtol",
        ])?;

        let (grid, block) = (dimensions(&root.required("grid")?)?, dimensions(&root.required("block")?)?);
        let mut launch = Launch::new(root.required("kernel")?.text()?, grid, block, Vec::new());
        launch.shared_bytes = root.optional("shared_bytes").map_or(Ok(0), |field| field.count())?.into();
        launch.cluster = root.optional("cluster").map(|field| dimensions(&field)).transpose()?;
        let (mut elements, mut room) = (Vec::new(), MAX_BYTES);
        for field in root.optional("args").map_or(Ok(Vec::new()), |args| args.items())? {
            let (argument, element) = argument(&field, folder, &mut room)?;
            if argument.is_buffer
                && launch.arguments.iter().any(|other| other.is_buffer && other.name == argument.name)
            {
                return Err(field
                    .required("name")?
                    .error(format!("another buffer is named `{}` too", argument.name)));
            }
            elements.push(element);
            launch.arguments.push(argument);
        }
        let tolerance = root.optional("rtol").map_or(Ok(0.0), |field| {
            field
                .value
                .as_f64()
                .filter(|&tolerance| tolerance >= 0.0)
                .ok_or_else(|| field.expected("a number that is not negative"))
        })?;
        let mut file = Self { launch, elements, expected: None, tolerance };
        file.expected = root.optional("expect").map(|field| file.expectations(&field, folder)).transpose()?;
        Ok(file)
    }

    fn expectations(&self, field: &Field<'_>, folder: &Path) -> Result<Vec<Option<Vec<u8>>>, Error> {
        let mut expected = vec![None; self.elements.len()];
        for (name, values) in field.entries()? {
            let buffer = self.buffers(&self.launch.arguments).find(|(_, buffer, _)| buffer.name == name);
            let (index, buffer, element) = buffer.ok_or_else(|| values.error("no buffer has this name"))?;
            let bytes = values.contents(element, folder, MAX_BYTES)?;
            if bytes.len() != buffer.bytes.len() {
                return Err(
                    values.expected(&format!("the buffer's {} values", buffer.bytes.len() / element.size()))
                );
            }
            expected[index] = Some(bytes);
        }
        Ok(expected)
    }

    fn buffers<'a>(
        &'a self,
        arguments: &'a [Argument],
    ) -> impl Iterator<Item = (usize, &'a Argument, Element)> {
        let typed = arguments.iter().zip(&self.elements).enumerate();
        typed.filter_map(|(index, (argument, element))| Some((index, argument, (*element)?)))
    }

    /// `{"buffer name": [values], ...}`, with a line for each buffer.
    pub fn show_buffers(&self, outcome: &Outcome) -> String {
        let show = |(_, buffer, element): (usize, &Argument, Element)| {
            let mut text = format!("{}: [", Value::from(buffer.name.as_str()));
            for (index, bytes) in buffer.bytes.chunks(element.size()).enumerate() {
                text.extend([if index == 0 { "" } else { ", " }, &element.show(bytes)]);
            }
            text + "]"
        };
        format!("{{{}}}", self.buffers(&outcome.arguments).map(show).collect::<Vec<_>>().join(",\n "))
    }

    pub fn has_expectations(&self) -> bool {
        self.expected.is_some()
    }

    /// Compares the buffers with `expect`, if there is one. A buffer that it leaves out must be unchanged.
    pub fn compare(&self, outcome: &Outcome) -> Result<(), Difference> {
        let Some(expected) = &self.expected else { return Ok(()) };
        for (index, buffer, element) in self.buffers(&outcome.arguments) {
            let unchanged = self.launch.arguments.get(index).map_or(&[][..], |before| &before.bytes);
            let (wanted, tolerance) =
                expected[index].as_deref().map_or((unchanged, 0.0), |wanted| (wanted, self.tolerance));
            let pairs = buffer.bytes.chunks(element.size()).zip(wanted.chunks(element.size())).enumerate();
            let mut wrong = pairs.filter(|(_, (got, wanted))| !element.is_close(got, wanted, tolerance));
            if let Some((index, (got, wanted))) = wrong.next() {
                let (got, wanted) = (element.show(got), element.show(wanted));
                return Err(Difference {
                    buffer: buffer.name.clone(),
                    index,
                    got,
                    wanted,
                    count: 1 + wrong.count(),
                });
            }
        }
        Ok(())
    }
}

/// One to three sizes, or a bare number. The rest are 1.
fn dimensions(field: &Field<'_>) -> Result<[u32; 3], Error> {
    let given = if field.value.is_number() { vec![field.clone()] } else { field.items()? };
    if !(1..=3).contains(&given.len()) {
        return Err(field.expected("one to three sizes"));
    }
    let mut sizes = [1; 3];
    sizes.iter_mut().zip(given).try_for_each(|(size, field)| field.count().map(|count| *size = count))?;
    Ok(sizes)
}

fn argument(
    field: &Field<'_>,
    folder: &Path,
    room: &mut usize,
) -> Result<(Argument, Option<Element>), Error> {
    let element =
        |field: Field<'_>| Element::named(field.text()?).ok_or_else(|| field.expected(element::NAMES));
    field.only(&["name", "buffer", "data", "len", "scalar", "value", "bytes"])?;
    let name = field.required("name")?.text()?.to_owned();
    let (bytes, element) = if let Some(ty) = field.optional("buffer") {
        field.only(&["name", "buffer", "data", "len"])?;
        let (element, len) = (element(ty)?, field.optional("len"));
        let size = len
            .as_ref()
            .map(|len| len.count().map(|len| (len as usize).saturating_mul(element.size())))
            .transpose()?;
        let bytes = match (field.optional("data"), size) {
            (Some(data), _) => data.contents(element, folder, *room)?,
            (None, Some(size)) if size <= *room => vec![0; size],
            (None, Some(_)) => {
                return Err(field.required("len")?.error(TOO_LARGE));
            }
            (None, None) => return Err(field.error("a buffer needs `data` or `len`")),
        };
        if let Some(len) = len.filter(|_| size != Some(bytes.len())) {
            return Err(len.expected(&format!("{}, the length of `data`", bytes.len() / element.size())));
        }
        *room = room.saturating_sub(bytes.len());
        (bytes, Some(element))
    } else if let Some(ty) = field.optional("scalar") {
        field.only(&["name", "scalar", "value"])?;
        (field.required("value")?.number(element(ty)?)?, None)
    } else if let Some(bytes) = field.optional("bytes") {
        field.only(&["name", "bytes"])?;
        (bytes.numbers(Element::BYTE)?, None)
    } else {
        return Err(field.error("an argument needs `buffer`, `scalar` or `bytes`"));
    };
    Ok((Argument { name, bytes, is_buffer: element.is_some() }, element))
}

/// Python writes `NaN` and `Infinity` bare, which JSON does not allow.
fn quote_non_finite(text: &str) -> Cow<'_, str> {
    if !text.contains("NaN") && !text.contains("Infinity") {
        return text.into();
    }
    let (mut quoted, mut rest, mut in_string) = (String::new(), text, false);
    while let Some(next) = rest.chars().next() {
        let word =
            ["NaN", "Infinity", "-Infinity"].into_iter().find(|word| !in_string && rest.starts_with(word));
        let escaped = if in_string && (rest.starts_with("\\\"") || rest.starts_with("\\\\")) {
            2
        } else {
            next.len_utf8()
        };
        let (taken, after) = rest.split_at(word.map_or(escaped, str::len));
        let quote = if word.is_some() { "\"" } else { "" };
        quoted.extend([quote, taken, quote]);
        (rest, in_string) = (after, in_string ^ (taken == "\""));
    }
    quoted.into()
}
