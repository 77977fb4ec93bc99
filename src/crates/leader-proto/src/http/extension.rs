//! A value of the app's that travels with a request or a response.

use std::{any::Any, fmt, rc::Rc};

/// A value of any type, or none. It never leaves its tab.
#[derive(Clone, Default)]
pub struct Extension(Option<Rc<dyn Any>>);

impl Extension {
    /// Holds `value`.
    pub fn new(value: impl Any) -> Self {
        Self(Some(Rc::new(value)))
    }

    /// The value, if there is one of this type.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.as_ref()?.downcast_ref()
    }
}

impl fmt::Debug for Extension {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Extension")
    }
}
