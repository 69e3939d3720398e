//! Serialises each shared value once, so that a mesh on twenty links is still one mesh when it is read back.
//!
//! A field asks for this with `#[serde(with = "shared")]`. It is written as a number, with the value at its first use.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Serde's derived code passes no state down, so this is kept for the thread.
#[derive(Default)]
struct Known {
    numbers_by_address: HashMap<usize, usize>,
    values_by_number: HashMap<usize, Arc<dyn Any + Send + Sync>>,
}

thread_local! {
    static KNOWN: RefCell<Option<Known>> = const { RefCell::new(None) };
}

/// Within `work`, values are shared. Outside it, each use has its own copy.
pub(crate) fn sharing<T>(work: impl FnOnce() -> T) -> T {
    let outer = KNOWN.replace(Some(Known::default()));
    let outcome = work();
    KNOWN.set(outer);
    outcome
}

pub(crate) struct Shared<T>(Arc<T>);

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (number, is_new) = KNOWN.with_borrow_mut(|known| {
            let Some(Known { numbers_by_address: numbers, .. }) = known else { return (0, true) };
            let next = numbers.len();
            let number = *numbers.entry(Arc::as_ptr(&self.0).addr()).or_insert(next);
            (number, number == next)
        });
        (number, if is_new { Some(&*self.0) } else { None }).serialize(serializer)
    }
}

impl<'de, T: DeserializeOwned + Send + Sync + 'static> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (number, value): (usize, Option<Arc<T>>) = Deserialize::deserialize(deserializer)?;
        let found = KNOWN.with_borrow_mut(|known| match (known, value) {
            (Some(known), Some(value)) => {
                known.values_by_number.insert(number, value.clone());
                Some(value)
            }
            (Some(known), None) => known.values_by_number.get(&number)?.clone().downcast().ok(),
            (None, value) => value,
        });
        found.map(Self).ok_or_else(|| D::Error::custom("a shared value is missing"))
    }
}

/// A field that holds shared values.
pub(crate) trait Field {
    type Stored: Serialize + DeserializeOwned;

    fn to_stored(&self) -> Self::Stored;
    fn from_stored(stored: Self::Stored) -> Self;
}

impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> Field for Arc<T> {
    type Stored = Shared<T>;

    fn to_stored(&self) -> Self::Stored {
        Shared(self.clone())
    }

    fn from_stored(stored: Self::Stored) -> Self {
        stored.0
    }
}

impl<F: Field> Field for Option<F> {
    type Stored = Option<F::Stored>;

    fn to_stored(&self) -> Self::Stored {
        self.as_ref().map(F::to_stored)
    }

    fn from_stored(stored: Self::Stored) -> Self {
        stored.map(F::from_stored)
    }
}

impl<F: Field> Field for Vec<F> {
    type Stored = Vec<F::Stored>;

    fn to_stored(&self) -> Self::Stored {
        self.iter().map(F::to_stored).collect()
    }

    fn from_stored(stored: Self::Stored) -> Self {
        stored.into_iter().map(F::from_stored).collect()
    }
}

pub(crate) fn serialize<F: Field, S: Serializer>(field: &F, serializer: S) -> Result<S::Ok, S::Error> {
    field.to_stored().serialize(serializer)
}

pub(crate) fn deserialize<'de, F: Field, D: Deserializer<'de>>(deserializer: D) -> Result<F, D::Error> {
    F::Stored::deserialize(deserializer).map(F::from_stored)
}
