//! A shared value that equals only itself, so that a render compares a pointer and not the data.

use std::{ops::Deref, rc::Rc};

pub struct Same<T>(Rc<T>);

impl<T> Same<T> {
    pub fn shared(&self) -> Rc<T> {
        self.0.clone()
    }
}

impl<T> From<&Rc<T>> for Same<T> {
    fn from(shared: &Rc<T>) -> Self {
        Self(shared.clone())
    }
}

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> yew::html::ImplicitClone for Same<T> {}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Same<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
