//! A JSON value that knows its path, so that every complaint names its field.

use std::path::Path;

use serde_json::Value;

use super::Error;
use super::element::Element;

#[derive(Clone)]
pub(super) struct Field<'j> {
    path: String,
    pub value: &'j Value,
}

impl<'j> Field<'j> {
    pub fn root(value: &'j Value) -> Self {
        Self { path: String::new(), value }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::Field {
            field: if self.path.is_empty() { "the launch".into() } else { self.path.clone() },
            message: message.into(),
        }
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = match self.value {
            Value::Array(items) => format!("a list of {}", items.len()),
            Value::Object(_) => "an object".into(),
            other => other.to_string().chars().take(40).collect(),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    fn child(&self, key: &str, value: &'j Value) -> Self {
        Self { path: if self.path.is_empty() { key.into() } else { format!("{}.{key}", self.path) }, value }
    }

    pub fn entries(&self) -> Result<Vec<(&'j str, Self)>, Error> {
        let object = self.value.as_object().ok_or_else(|| self.expected("an object"))?;
        Ok(object.iter().map(|(key, value)| (key.as_str(), self.child(key, value))).collect())
    }

    /// Refuses any other key, since a misspelt one would be silently left out.
    pub fn only(&self, keys: &[&str]) -> Result<(), Error> {
        match self.entries()?.into_iter().find(|(key, _)| !keys.contains(key)) {
            Some((_, field)) => {
                Err(field.error(format!("there is no such field here; the fields are {}", keys.join(", "))))
            }
            None => Ok(()),
        }
    }

    pub fn optional(&self, key: &str) -> Option<Self> {
        self.value.get(key).filter(|value| !value.is_null()).map(|value| self.child(key, value))
    }

    pub fn required(&self, key: &str) -> Result<Self, Error> {
        self.optional(key).ok_or_else(|| self.child(key, &Value::Null).error("this field is missing"))
    }

    fn list(&self) -> Result<&'j [Value], Error> {
        self.value.as_array().map(Vec::as_slice).ok_or_else(|| self.expected("a list"))
    }

    fn item(&self, index: usize, value: &'j Value) -> Self {
        Self { path: format!("{}[{index}]", self.path), value }
    }

    pub fn items(&self) -> Result<Vec<Self>, Error> {
        Ok(self.list()?.iter().enumerate().map(|(index, value)| self.item(index, value)).collect())
    }

    pub fn text(&self) -> Result<&'j str, Error> {
        self.value.as_str().ok_or_else(|| self.expected("a string"))
    }

    pub fn count(&self) -> Result<u32, Error> {
        let bytes = self.number(Element::Int { bytes: 4, signed: false })?;
        Ok(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
    }

    pub fn number(&self, element: Element) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        element.encode(self.value, &mut bytes).map_err(|wanted| self.expected(&wanted))?;
        Ok(bytes)
    }

    /// A list of numbers, or the name of a `.npy` file in `folder` that holds no more than `room` bytes of them.
    pub fn contents(&self, element: Element, folder: &Path, room: usize) -> Result<Vec<u8>, Error> {
        match self.value.as_str().filter(|name| name.ends_with(".npy")) {
            Some(name) => super::npy::read(&folder.join(name), element, room)
                .map_err(|why| self.error(format!("cannot use {name}: {why}"))),
            None => self.numbers(element),
        }
    }

    pub fn numbers(&self, element: Element) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        for (index, value) in self.list()?.iter().enumerate() {
            element.encode(value, &mut bytes).map_err(|wanted| self.item(index, value).expected(&wanted))?;
        }
        Ok(bytes)
    }
}
